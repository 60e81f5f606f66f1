core_sources += files('checksum.c', 'isa.c', 'random.c', 'snapshot.c', 'status.c', 'trials.c', 'stream.c')
hosted_sources += files('error_format.c', 'file.c', 'machine.c', 'pool.c', 'snapshot_file.c')
kernel_sources += files('normals_kernel.c')
