demos = ['rbn', 'coupling', 'ahhs', 'motivation', 'amm', 'monitor', 'signals', 'map', 'recovery']
sources = ['report.c', 'rover.c']
sources += bare_metal ? ['board_cortex_m.c', 'semihosting.S'] : 'board_host.c'
foreach demo : demos
  sources += demo + '.c'
endforeach

firmware_needs = declare_dependency(
  include_directories: include_directories('..'),
  dependencies: dependencies['adaptbot'],
)
with_snapshots = static_library('demos', sources, dependencies: firmware_needs)

# The map is not kept with the sources. The script `run` makes one, and links the host's program.
if not bare_metal or get_option('firmware_map') == ''
  subdir_done()
endif
gaits = static_library('gaits', get_option('firmware_map'), dependencies: firmware_needs)

image = {
  'dependencies': firmware_needs,
  'link_args': ['-nostartfiles', '-T', meson.current_source_dir() / 'stm32f405.ld'],
  'link_depends': 'stm32f405.ld',
  'name_suffix': 'elf',
}
executable('firmware', 'main.c', link_with: [with_snapshots, gaits], kwargs: image)

# No board has a use for the simulators, so the arena is built for this image alone.
survivor = ['survivor.c']
foreach stem : ['behave', 'heal', 'life', 'world']
  survivor += '../survivor' / stem + '.c'
endforeach
foreach stem : ['arena', 'arena_kernel', 'motion', 'robot']
  survivor += '../../lib/sim/arena' / stem + '.c'
endforeach
executable('survivor', survivor,
  c_args: '-DABOT_KERNEL_ISA=baseline',
  include_directories: private_include,
  link_with: with_snapshots,
  kwargs: image,
)

# Each demonstration by itself, with and without snapshots, for `run --sizes`.
without_snapshots = static_library('bare-demos', sources,
  c_args: '-DKEEPS_SNAPSHOTS=0',
  dependencies: firmware_needs,
)
foreach demo : demos
  foreach suffix, library : {'': without_snapshots, '-snapshots': with_snapshots}
    executable(demo + suffix, 'main.c',
      c_args: '-DDEMOS=run_' + demo,
      link_with: [library, gaits],
      kwargs: image,
    )
  endforeach
endforeach
