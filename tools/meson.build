# It sets the simulator's constants, which no public function does, so it sees the private headers.
if mujoco.found()
  fit_hexapod = executable('fit_hexapod', 'fit_hexapod/main.c', 'fit_hexapod/minimise.c',
    include_directories: private_include,
    dependencies: example_common,
  )
endif
