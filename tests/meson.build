if get_option('examples')
  subdir('bench')
endif

# They wrap functions as only GNU's linker can, and read /proc.
can_test = get_option('tests').require(not is_macos, error_message: 'the tests need Linux')
cmocka = dependency('cmocka', required: can_test)
if not cmocka.found() or not gsl.found()
  subdir_done()
endif

fs = import('fs')

# Other people's files are not part of the project. Tests that need them skip where they are absent.
test_environment = {'ADAPTBOT_TEST_DATA': meson.project_source_root() / '..' / 'shared' / 'data'}

# A locale with a decimal comma, made here so that none need be installed.
comma_locale = []
localedef = find_program('localedef', required: false)
if localedef.found() and not meson.is_cross_build() and fs.exists('/usr/share/i18n/locales/de_DE')
  comma_locale = custom_target(output: 'de_DE.UTF-8',
    command: [localedef, '-i', 'de_DE', '-f', 'UTF-8', '@OUTPUT@'],
    build_by_default: true,
  )
  test_environment += {'LOCPATH': meson.current_build_dir()}
endif

support = static_library('test-support',
  'support/networks.c', 'support/robots.c', 'support/samples.c', 'support/support.c',
  include_directories: public_include,
  dependencies: cmocka,
)

c_tests = []
foreach module : modules + ['sim']
  subdir(module)
endforeach

# Those that tests/arm/aarch64 runs: they try a vector kernel, a snapshot or a file.
arm_tests = [
  'ahhs/genomes', 'ahhs/input', 'ahhs/snapshots', 'ahhs/step',
  'amm/learn',
  'base/errors', 'base/files', 'base/snapshots',
  'bayesopt/choice', 'bayesopt/resume',
  'coupling/resume', 'coupling/tick',
  'elites/archive', 'elites/centroids', 'elites/cma', 'elites/emitters', 'elites/extras',
  'elites/mixed', 'elites/run',
  'gp/input', 'gp/model',
  'healer/resume',
  'legged/batches', 'legged/flight', 'legged/floor', 'legged/robots',
  'map/arrays', 'map/text',
  'monitor/alarms',
  'motivation/record', 'motivation/resume',
  'rbn/attractors', 'rbn/bnet', 'rbn/dynamics', 'rbn/formulas', 'rbn/networks',
  'recovery/ledger', 'recovery/model', 'recovery/rehearsal', 'recovery/resume',
  'refinement/resume', 'refinement/search',
  'signals/model',
  'sim/arena_sensors', 'sim/arm', 'sim/hexapod',
]
foreach name : arm_tests
  assert(name in c_tests, 'arm_tests names a test that does not exist: ' + name)
endforeach

foreach name : c_tests
  program = executable(name.underscorify(), name + '.c',
    c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
    include_directories: public_include,
    dependencies: [cmocka, gsl, libm, threads],
    link_with: [support, checked_library],
  )
  suites = name in arm_tests ? ['arm'] : []
  test(name, program, env: test_environment, depends: comma_locale, suite: suites, timeout: 300)
endforeach

if meson.is_cross_build()
  subdir_done()
endif
subdir('project')
subdir('python')
