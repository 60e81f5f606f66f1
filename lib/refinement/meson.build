hosted_sources += files('belief.c', 'choose.c', 'report.c', 'search.c', 'setup.c', 'snapshot.c')
