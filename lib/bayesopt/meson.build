hosted_sources += files(
  'acquire.c', 'file.c', 'model.c', 'report.c', 'search.c', 'setup.c', 'snapshot.c',
)
