c_tests += [
  'elites/archive', 'elites/centroids', 'elites/cma', 'elites/emitters', 'elites/extras',
  'elites/mixed', 'elites/noise', 'elites/run',
]
