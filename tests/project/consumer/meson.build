project('consumer', 'cpp')

executable('consumer', 'main.cpp',
  dependencies: [dependency('adaptbot'), dependency('adaptbot-sim')],
)
