c_tests += ['motivation/choice', 'motivation/design', 'motivation/record', 'motivation/resume',
  'motivation/starving']

if get_option('examples')
  test('motivation/touch', executable('motivation_touch', 'touch.c', '../../examples/grooming/body.c',
    link_with: support,
    dependencies: [cmocka, example_common],
  ))
endif
