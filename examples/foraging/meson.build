foraging_example = executable('foraging',
  'affiliation.c', 'fault.c', 'leader.c', 'main.c', 'pen.c', 'regime.c', 'reward.c', 'robot.c',
  'study.c', 'trace.c',
  dependencies: example_common,
)
