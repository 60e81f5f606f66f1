private_include = include_directories('.')

# Each module lists what needs only libm, then what needs a heap, files or threads.
core_sources = files(
  'base/checksum.c', 'base/isa.c', 'base/random.c', 'base/snapshot.c', 'base/status.c',
  'coupling/adapt.c', 'coupling/setup.c', 'coupling/snapshot.c', 'coupling/tick.c',
  'map/map.c', 'map/save.c',
  'rbn/drive.c', 'rbn/network.c', 'rbn/program.c', 'rbn/random.c', 'rbn/save.c',
  'rbn/seating.c', 'rbn/sensitivity.c', 'rbn/state.c', 'rbn/step.c', 'rbn/tables.c',
  'recovery/calibrate.c', 'recovery/report.c', 'recovery/search.c', 'recovery/setup.c',
  'recovery/snapshot.c',
)
hosted_sources = files(
  'base/error_format.c', 'base/file.c', 'base/pool.c', 'base/snapshot_file.c',
  'coupling/file.c', 'coupling/heap.c',
  'elites/archive.c', 'elites/emitter.c', 'elites/run.c', 'elites/search.c', 'elites/setup.c',
  'elites/snapshot.c',
  'map/file.c', 'map/heap.c', 'map/load.c', 'map/table.c', 'map/text.c',
  'rbn/attractors.c', 'rbn/bnet_evaluate.c', 'rbn/bnet_lexer.c', 'rbn/bnet_parse.c',
  'rbn/bnet_read.c', 'rbn/bnet_write.c', 'rbn/derrida.c', 'rbn/file.c', 'rbn/heap.c', 'rbn/load.c',
  'rbn/names.c', 'rbn/settle.c', 'rbn/successors.c',
  'recovery/file.c', 'recovery/heap.c',
)
kernel_sources = []
external = [libm, threads]
foreach module : ['ahhs', 'amm', 'monitor', 'motivation']
  subdir(module)
endforeach
subdir('sim')

parts = {
  'adaptbot': {
    'description': 'Keeps robots working when they break or their world changes',
    'sources': core_sources + hosted_sources,
    'kernels': files('rbn/step_kernel.c', 'recovery/posterior_kernel.c') + kernel_sources,
  },
  'adaptbot-sim': {
    'description': 'Fast robot simulators for libadaptbot',
    'sources': sim_sources,
    'kernels': sim_kernels,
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
  'dependencies': external,
}

libraries = {}
dependencies = {}
foreach name : ['adaptbot', 'adaptbot-sim']
  part = parts[name]
  needs = name == 'adaptbot' ? [] : [libraries['adaptbot']]

  kernels = []
  foreach isa, flags : instruction_sets
    kernels += static_library(name + '-' + isa, part['kernels'],
      c_args: flags + ['-DABOT_KERNEL_ISA=' + isa, '-ffp-contract=fast', '-fno-math-errno'],
      pic: true,
      kwargs: common,
    )
  endforeach

  version_script = meson.current_source_dir() / name + '.map'
  built = both_libraries(name, part['sources'],
    c_args: '-DABOT_VERSION_TEXT="@0@"'.format(meson.project_version()),
    link_whole: kernels,
    link_with: needs,
    link_args: '-Wl,--version-script=' + version_script,
    link_depends: version_script,
    version: meson.project_version(),
    soversion: 0,
    install: install_c,
    kwargs: common,
  )
  if install_c
    import('pkgconfig').generate(built, description: part['description'], requires: needs)
  endif

  libraries += {name: built}
  dependencies += {
    name: declare_dependency(include_directories: public_include, link_with: [built] + needs),
  }
  meson.override_dependency(name, dependencies[name])
endforeach
