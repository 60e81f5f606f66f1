core_sources += files(
  'calibrate.c', 'evidence.c', 'explain.c', 'regime.c', 'setup.c', 'snapshot.c', 'watch.c',
)
hosted_sources += files('describe.c', 'file.c', 'heap.c')
