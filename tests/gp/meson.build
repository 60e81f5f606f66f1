c_tests += ['gp/fit', 'gp/input', 'gp/model']
