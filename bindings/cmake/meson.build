if not install_c
  subdir_done()
endif

# The files find the rest of the installation from their own place, so that it can be moved.
folder = get_option('libdir') / 'cmake' / 'adaptbot'
settings = {
  'VERSION': meson.project_version(),
  'CONFIG_FOLDER': get_option('prefix') / folder,
  'INCLUDE_FOLDER': get_option('prefix') / get_option('includedir'),
  'SHARED': is_macos ? 'dylib' : 'so',
  'SOLVER_LIBRARIES': solver_libraries.length() > 0 ? 'cadical stdc++' : '',
  'POINTER_SIZE': cc.sizeof('void *'),
}
foreach name : ['adaptbot-config.cmake', 'adaptbot-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: settings, format: 'cmake@',
    install_dir: folder,
  )
endforeach
