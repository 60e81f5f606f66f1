project('libadaptbot', 'c',
  version: '1.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release'],
)

cc = meson.get_compiler('c')

# Fused multiply-adds are left to the vector kernels, so that all else gives the same bits anywhere.
add_project_arguments('-D_XOPEN_SOURCE=700', '-ffp-contract=off', language: 'c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
    '-Wundef', '-Wno-missing-field-initializers', '-Wno-enum-float-conversion',
  ),
  language: 'c',
)

# With no operating system there are no files or threads, and only the controllers are built.
bare_metal = host_machine.system() == 'none'
if bare_metal
  # Meson would search by linking a program, which takes a board's start-up code.
  libm = declare_dependency(link_args: '-lm')
else
  libm = cc.find_library('m', required: false)
  threads = dependency('threads')
endif

is_macos = host_machine.system() == 'darwin'

# A wheel holds the Python package alone.
install_c = not get_option('python')

subdir('include')
subdir('lib')
if bare_metal
  if get_option('examples') and not meson.is_subproject()
    subdir('examples/firmware')
  endif
  subdir_done()
endif
subdir('bindings/cmake')
subdir('bindings/python')
if meson.is_subproject()
  subdir_done()
endif

# The tests take independent answers from GSL, and one example its statistics.
gsl = dependency('gsl', required: get_option('tests').enabled())
if get_option('examples')
  subdir('examples')
  subdir('tools')
endif
subdir('tests')
