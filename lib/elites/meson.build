hosted_sources += files(
  'archive.c', 'ask.c', 'cells.c', 'centroids.c', 'cma.c', 'emitter.c', 'reevaluate.c', 'report.c',
  'run.c', 'setup.c', 'snapshot.c', 'snapshot_state.c', 'tell.c', 'tree.c',
)
kernel_sources += files('cells_kernel.c', 'cma_kernel.c', 'step_kernel.c', 'tree_kernel.c')
