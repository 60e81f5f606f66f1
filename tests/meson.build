if get_option('examples')
  subdir('bench')
endif

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Other people's maps are not part of the project. Tests that need them skip where they are absent.
test_environment = {'ADAPTBOT_TEST_DATA': meson.project_source_root() / '..' / 'shared' / 'data'}

# A locale with a decimal comma, made here so that none need be installed.
comma_locale = []
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  comma_locale = custom_target(output: 'de_DE.UTF-8',
    command: [localedef, '-i', 'de_DE', '-f', 'UTF-8', '@OUTPUT@'],
    build_by_default: true,
  )
  test_environment += {'LOCPATH': meson.current_build_dir()}
endif

support = static_library('test-support', 'support/samples.c', 'support/support.c',
  include_directories: public_include,
  dependencies: cmocka,
)

foreach name : [
  'base/allocations', 'base/errors', 'base/files', 'base/pool', 'base/random', 'base/snapshots',
  'elites/archive', 'elites/emitters', 'elites/run',
  'map/arrays', 'map/text',
  'recovery/model', 'recovery/resume', 'recovery/trials',
  'sim/hexapod',
]
  # Tests use the shared libraries, as programs do. Only a static link can watch allocations.
  linking = {'link_with': [support, libraries['adaptbot-sim'], libraries['adaptbot']]}
  if name == 'base/allocations'
    linking = {
      'link_with': support,
      'link_whole': [
        libraries['adaptbot-sim'].get_static_lib(),
        libraries['adaptbot'].get_static_lib(),
      ],
      'link_args': '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free',
    }
  endif
  program = executable(name.underscorify(), name + '.c',
    c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
    include_directories: public_include,
    dependencies: [cmocka, libm, threads],
    kwargs: linking,
  )
  test(name, program, env: test_environment, depends: comma_locale, timeout: 300)
endforeach

scripts = {}
if get_option('b_sanitize') == 'none'
  foreach name, folder : {'adaptbot': 'adaptbot', 'adaptbot-sim': 'adaptbot/sim'}
    test('project/exports of ' + name, find_program('project/exports.sh'),
      args: [
        libraries[name].get_shared_lib().full_path(),
        meson.project_source_root() / 'lib' / name + '.map',
        meson.project_source_root() / 'include' / folder,
      ],
    )
  endforeach
  scripts += {'install': [meson.project_build_root(), meson.project_source_root()]}
endif
if get_option('examples')
  scripts += {'hexapod': [hexapod_example.full_path()]}
  if mujoco.found()
    scripts += {
      'study': [hexapod_example.full_path()],
      'fidelity': [
        hexapod_example.full_path(),
        fit_hexapod.full_path(),
        meson.project_source_root() / 'lib/sim/hexapod_fitted.h',
      ],
    }
  endif
endif
foreach name, args : scripts
  test('project/' + name, find_program('project' / name + '.sh'),
    args: args,
    env: test_environment,
    suite: name == 'study' ? 'slow' : [],
    timeout: 900,
  )
endforeach
