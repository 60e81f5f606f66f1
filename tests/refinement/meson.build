c_tests += ['refinement/resume', 'refinement/search', 'refinement/trials']
