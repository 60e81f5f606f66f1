hosted_sources += files(
  'choose.c', 'climb.c', 'domain.c', 'draw.c', 'model.c', 'pending.c', 'rate.c', 'report.c',
  'rival.c', 'scores.c', 'search.c', 'setup.c', 'snapshot.c', 'verdict.c',
)
