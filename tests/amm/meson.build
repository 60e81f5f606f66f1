c_tests += ['amm/learn', 'amm/queries']
