c_tests += [
  'base/allocations', 'base/errors', 'base/files', 'base/pool', 'base/random', 'base/snapshots',
]
