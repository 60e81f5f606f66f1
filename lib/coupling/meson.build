core_sources += files('adapt.c', 'screen.c', 'setup.c', 'snapshot.c', 'step.c')
hosted_sources += files('heap.c')
