# Debian's MuJoCo comes with no pkg-config file.
mujoco = cc.find_library('mujoco', has_headers: 'mujoco/mujoco.h', required: get_option('mujoco'))

example_include = include_directories('.')
example_needs = [dependencies['adaptbot-sim'], libm]

example_common = declare_dependency(
  include_directories: example_include,
  dependencies: example_needs,
  link_with: static_library('example-common',
    'common/damage.c', 'common/flags.c', 'common/gait_map.c', 'common/program.c',
    'common/results.c',
    mujoco.found() ? 'common/robot_mujoco.c' : 'common/robot_fast.c',
    dependencies: example_needs + mujoco,
  ),
)

hexapod_example = executable('hexapod',
  'hexapod/main.c', 'hexapod/recover.c', 'hexapod/study.c',
  dependencies: example_common,
)

boolean_robot_example = executable('boolean_robot',
  'boolean_robot/conditions.c', 'boolean_robot/life.c', 'boolean_robot/main.c',
  'boolean_robot/report.c', 'boolean_robot/study.c', 'boolean_robot/tasks.c',
  dependencies: example_common,
)

# Each example adds the scripts of tests/project that try it, with their arguments.
example_tests = {}
foreach name : ['foraging', 'grooming', 'hormone_gait', 'hormone_robot']
  subdir(name)
endforeach
