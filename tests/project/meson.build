scripts = {}
if get_option('b_sanitize') == 'none'
  foreach name, folder : {'adaptbot': 'adaptbot', 'adaptbot-sim': 'adaptbot/sim'}
    test('project/exports of ' + name, find_program('exports.sh'),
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
  scripts += example_tests
  scripts += {
    'boolean_robot': [boolean_robot_example.full_path()],
    'hexapod': [hexapod_example.full_path()],
  }
  if get_option('b_sanitize') == 'none'
    scripts += {'boolean_study': [boolean_robot_example.full_path()]}
  endif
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
  test('project/' + name, find_program(name + '.sh'),
    args: args,
    env: test_environment,
    suite: name.endswith('study') ? 'slow' : [],
    timeout: 900,
  )
endforeach
