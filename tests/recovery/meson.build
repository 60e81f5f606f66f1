c_tests += ['recovery/model', 'recovery/rehearsal', 'recovery/resume', 'recovery/trials']
