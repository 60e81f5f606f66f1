c_tests += ['rbn/attractors', 'rbn/bnet', 'rbn/dynamics', 'rbn/networks', 'rbn/sensitivity']
