sim_sources = files(
  'arena.c', 'arena_motion.c', 'arena_robot.c', 'arm.c', 'hexapod.c', 'hexapod_gait.c',
)
sim_kernels = files('arena_kernel.c', 'arm_kernel.c', 'hexapod_kernel.c')
