grooming_body = files('body.c')
grooming_example = executable('grooming',
  grooming_body, 'controller.c', 'life.c', 'main.c', 'metrics.c', 'report.c', 'statistics.c',
  dependencies: [example_common, dependency('gsl')],
)
example_tests += {'grooming': [grooming_example.full_path()]}
if get_option('b_sanitize') == 'none'
  example_tests += {'grooming_study': [grooming_example.full_path()]}
endif
