c_tests += [
  'elites/archive', 'elites/centroids', 'elites/cma', 'elites/emitters', 'elites/mixed',
  'elites/noise', 'elites/run',
]
