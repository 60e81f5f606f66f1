grooming_example = executable('grooming',
  'body.c', 'controller.c', 'life.c', 'main.c', 'metrics.c', 'report.c', 'statistics.c',
  dependencies: [example_common, dependency('gsl')],
)
