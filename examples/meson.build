# Debian's MuJoCo comes with no pkg-config file.
mujoco = cc.find_library('mujoco', has_headers: 'mujoco/mujoco.h', required: get_option('mujoco'))

example_include = include_directories('.')
example_needs = [dependencies['adaptbot-sim'], libm]

example_common = declare_dependency(
  include_directories: example_include,
  dependencies: example_needs,
  link_with: static_library('example-common',
    'common/damage.c', 'common/flags.c', 'common/gait_map.c', 'common/gait_rehearsal.c',
    'common/program.c', 'common/results.c', 'common/steady_gaits.c', 'common/trials.c',
    mujoco.found() ? 'common/robot_mujoco.c' : 'common/robot_fast.c',
    dependencies: example_needs + mujoco,
  ),
)

# Each program's sources, and what else it needs. One that lacks any of that is left out.
programs = {
  'arm': ['cases', 'least_squares', 'main', 'map', 'searches', 'study'],
  'boolean_robot': ['conditions', 'life', 'main', 'networks', 'report', 'study', 'tasks'],
  'foraging': [
    'affiliation', 'fault', 'leader', 'main', 'models', 'pen', 'regime', 'reward', 'robot', 'study',
    'trace',
  ],
  'grooming': ['body', 'controller', 'life', 'main', 'metrics', 'report', 'statistics'],
  'hexapod': ['main', 'recover', 'report', 'study'],
  'hexapod_studies': [
    'ablations', 'damages', 'descriptors', 'in_map', 'in_parameters', 'main', 'maps', 'report',
    'runs', 'sampling', 'slopes',
  ],
  'hormone_gait': ['chain', 'main', 'organism', 'search', 'walk'],
  'hormone_robot': ['drive', 'main', 'models', 'pulses'],
  'lander': ['flight', 'lander', 'main', 'pilot'],
  'qd_benchmarks': ['main', 'problems', 'search'],
  'quadruped': ['hardware', 'main'],
  'self_healing': [
    'controller', 'diary', 'feet', 'life', 'main', 'score', 'story', 'study', 'walker',
  ],
  'survivor': ['behave', 'heal', 'life', 'main', 'map', 'world'],
  'weak_motor': ['main'],
}
needs = {'grooming': gsl, 'self_healing': mujoco}

examples = {}
foreach name, stems : programs
  needed = needs.get(name, example_common)
  if needed.found()
    sources = []
    foreach stem : stems
      sources += name / stem + '.c'
    endforeach
    examples += {name: executable(name, sources, dependencies: [example_common, needed])}
  endif
endforeach

subdir('firmware')
