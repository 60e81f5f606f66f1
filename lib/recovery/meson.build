core_sources += files('calibrate.c', 'report.c', 'search.c', 'setup.c', 'snapshot.c')
hosted_sources += files('file.c', 'heap.c')
kernel_sources += files('posterior_kernel.c')
