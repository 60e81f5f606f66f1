public_include = include_directories('.')
if install_c
  install_subdir('adaptbot', install_dir: get_option('includedir'))
endif
