c_tests += ['coupling/adapt', 'coupling/resume', 'coupling/tick']
