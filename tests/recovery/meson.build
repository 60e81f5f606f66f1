c_tests += ['recovery/model', 'recovery/resume', 'recovery/trials']
