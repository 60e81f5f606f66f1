hormone_robot_example = executable('hormone_robot', 'drive.c', 'main.c', 'models.c', 'pulses.c',
  dependencies: example_common,
)
example_tests += {'hormone_robot': [hormone_robot_example.full_path()]}
