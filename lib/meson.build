private_include = include_directories('.')

modules = [
  'ahhs', 'amm', 'base', 'bayesopt', 'coupling', 'diagnosis', 'elites', 'gp', 'healer', 'legged',
  'map', 'monitor', 'motivation', 'planner', 'rbn', 'recovery', 'refinement', 'signals', 'walker',
]
if bare_metal
  modules = [
    'ahhs', 'amm', 'base', 'coupling', 'healer', 'map', 'monitor', 'motivation', 'rbn', 'recovery',
    'signals',
  ]
endif

# Each module lists what needs only libm; what needs a heap, files or threads; and its vector code.
core_sources = []
hosted_sources = []
kernel_sources = []
foreach module : modules
  subdir(module)
endforeach

description = 'Keeps robots working when they break or their world changes'
version_flag = '-DABOT_VERSION_TEXT="@0@"'.format(meson.project_version())

if bare_metal
  # One instruction set, and no fused multiply-adds, which x86-64's baseline lacks too.
  core = static_library('adaptbot', core_sources, kernel_sources,
    c_args: [version_flag, '-DABOT_KERNEL_ISA=baseline', '-fno-math-errno'],
    include_directories: [public_include, private_include],
    install: true,
  )
  import('pkgconfig').generate(core, description: description, libraries: '-lm')
  dependencies = {
    'adaptbot': declare_dependency(
      include_directories: public_include,
      link_with: core,
      dependencies: libm,
    ),
  }
  meson.override_dependency('adaptbot', dependencies['adaptbot'])
  subdir_done()
endif

subdir('sim')

parts = {
  'adaptbot': {
    'description': description,
    'sources': core_sources + hosted_sources,
    'kernels': kernel_sources,
    'libraries': solver_libraries,
  },
  'adaptbot-sim': {
    'description': 'Fast robot simulators for libadaptbot',
    'sources': sim_sources,
    'kernels': sim_kernels,
    'libraries': [],
  },
}

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl', '-mfma'],
  }
endif

common = {
  'include_directories': [public_include, private_include],
  'gnu_symbol_visibility': 'hidden',
}

# A build with a sanitiser is for tests alone, so its one copy of the library has ABOT_ASSERT on.
is_sanitised = get_option('b_sanitize') != 'none'

libraries = {}
all_objects = []
all_sources = []
all_kernels = []
dependencies = {}
foreach name : ['adaptbot', 'adaptbot-sim']
  part = parts[name]
  needs = name == 'adaptbot' ? [] : [libraries['adaptbot']]

  kernels = []
  foreach isa, flags : instruction_sets
    kernels += static_library(name + '-' + isa, part['kernels'],
      c_args: flags + ['-DABOT_KERNEL_ISA=' + isa, '-ffp-contract=fast', '-fno-math-errno'],
      pic: true,
      dependencies: [libm, threads],
      kwargs: common,
    )
  endforeach

  all_sources += part['sources']
  all_kernels += kernels

  version_script = meson.current_source_dir() / name + '.map'
  built = both_libraries(name, part['sources'],
    c_args: [version_flag] + (is_sanitised ? ['-DABOT_CHECKED'] : []),
    link_whole: kernels,
    link_with: needs,
    dependencies: part['libraries'] + [libm, threads],
    # Apple's linker has no version scripts. Hidden visibility leaves it the same exports.
    link_args: is_macos ? [] : ['-Wl,--version-script=' + version_script],
    link_depends: version_script,
    version: meson.project_version(),
    soversion: 1,
    install: install_c,
    kwargs: common,
  )
  if install_c
    import('pkgconfig').generate(built, description: part['description'], requires: needs)
  endif

  libraries += {name: built}
  all_objects += built.get_shared_lib().extract_all_objects(recursive: false)
  dependencies += {
    name: declare_dependency(include_directories: public_include, link_with: [built] + needs),
  }
  meson.override_dependency(name, dependencies[name])
endforeach

# Both libraries with ABOT_ASSERT on. Only the tests link this, and it is never installed.
checked_library = static_library('adaptbot-checked', is_sanitised ? [] : all_sources,
  objects: is_sanitised ? all_objects : [],
  c_args: [version_flag, '-DABOT_CHECKED'],
  link_whole: all_kernels,
  dependencies: solver_libraries + [libm, threads],
  build_by_default: false,
  kwargs: common,
)
