hosted_sources += files('file.c', 'fit.c', 'learn.c', 'setup.c', 'snapshot.c')
kernel_sources += files('algebra_kernel.c')
