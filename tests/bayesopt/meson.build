c_tests += ['bayesopt/choice', 'bayesopt/outcome', 'bayesopt/resume', 'bayesopt/trials']
