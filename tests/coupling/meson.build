c_tests += ['coupling/adapt', 'coupling/resume', 'coupling/screen', 'coupling/tick']
