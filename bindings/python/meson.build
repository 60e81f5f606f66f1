# The package carries an unversioned copy of each library, since a wheel cannot hold links.
# It is named .so on macOS too, where that is what Python's import system looks for.
if get_option('python')
  python_folder = import('python').find_installation().get_install_dir(pure: false)
  install_subdir('adaptbot', install_dir: python_folder)
endif

copies = []
foreach name, library : libraries
  copies += custom_target(input: library.get_shared_lib(), output: 'lib' + name + '.so',
    command: ['cp', '@INPUT@', '@OUTPUT@'],
    install: get_option('python'),
    install_dir: get_option('python') ? python_folder / 'adaptbot' : false,
  )
endforeach

# The same package in the build folder, for use without installing.
if not get_option('python') and not meson.is_subproject()
  staged_package = custom_target(input: copies, output: 'staged',
    command: [find_program('stage.py'), meson.project_build_root(), '@OUTPUT@', '@INPUT@'],
    build_by_default: true,
    build_always_stale: true,
  )
endif
