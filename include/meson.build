public_include = include_directories('.')
install_subdir('adaptbot', install_dir: get_option('includedir'))
