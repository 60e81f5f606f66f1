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
  # NAME.sh tries each example, and NAME_study.sh holds it to its figures.
  foreach name, example : examples
    scripts += {name: [example.full_path()]}
    has_study = fs.exists(name + '_study.sh') and (name != 'hexapod' or mujoco.found())
    if has_study and get_option('b_sanitize') == 'none'
      scripts += {name + '_study': [example.full_path()]}
    endif
  endforeach
  if mujoco.found()
    test('project/unstable', executable('unstable', 'unstable.c',
      dependencies: [cmocka, example_common, mujoco],
    ))
    gait = meson.project_source_root() / 'examples/hormone_gait'
    test('project/organism', executable('organism',
      'organism.c', gait / 'chain.c', gait / 'organism.c',
      dependencies: [cmocka, example_common, mujoco],
    ))
    if get_option('b_sanitize') == 'none'
      scripts += {
        'headline_study': [examples['hexapod'].full_path(), examples['self_healing'].full_path()],
      }
    endif
    scripts += {
      'fidelity': [
        examples['hexapod'].full_path(),
        fit_hexapod.full_path(),
        meson.project_source_root() / 'lib/sim/hexapod/fitted.h',
      ],
    }
  endif
endif
# These take CI longer than it can spare.
for_releases = [
  'boolean_robot_study', 'hexapod_study', 'hormone_gait_study', 'self_healing_study',
]
foreach name, args : scripts
  suite = name.endswith('study') ? 'slow' : []
  test('project/' + name, find_program(name + '.sh'),
    args: args,
    env: test_environment,
    suite: name in for_releases ? 'release' : suite,
    # The longest start first, so that no core idles at the end.
    priority: name.endswith('study') or name == 'install' ? 3 : 1,
    timeout: 900,
  )
endforeach
