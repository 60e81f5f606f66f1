c_tests += [
  'rbn/attractors', 'rbn/bnet', 'rbn/dynamics', 'rbn/formulas', 'rbn/networks', 'rbn/sensitivity',
  'rbn/solve',
]
