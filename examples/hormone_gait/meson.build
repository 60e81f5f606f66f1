if mujoco.found()
  hormone_gait_example = executable('hormone_gait', 'main.c', 'organism.c', 'search.c', 'walk.c',
    dependencies: [example_common, mujoco],
  )
  example_tests += {'hormone_gait': [hormone_gait_example.full_path()]}
  if get_option('b_sanitize') == 'none'
    example_tests += {'hormone_gait_study': [hormone_gait_example.full_path()]}
  endif
endif
