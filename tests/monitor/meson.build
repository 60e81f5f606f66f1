c_tests += ['monitor/rates']
