sim_sources = files('hexapod.c', 'hexapod_gait.c')
sim_kernels = files('hexapod_kernel.c')
