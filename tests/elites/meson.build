c_tests += ['elites/archive', 'elites/emitters', 'elites/run']
