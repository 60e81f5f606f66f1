foraging_example = executable('foraging',
  'affiliation.c', 'fault.c', 'leader.c', 'main.c', 'pen.c', 'regime.c', 'reward.c', 'robot.c',
  'study.c', 'trace.c',
  dependencies: example_common,
)
example_tests += {'foraging': [foraging_example.full_path()]}
if get_option('b_sanitize') == 'none'
  example_tests += {'foraging_study': [foraging_example.full_path()]}
endif
