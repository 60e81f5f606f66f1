hosted_sources += files('archive.c', 'emitter.c', 'run.c', 'search.c', 'setup.c', 'snapshot.c')
