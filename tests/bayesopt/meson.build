c_tests += ['bayesopt/choice', 'bayesopt/resume', 'bayesopt/trials']
