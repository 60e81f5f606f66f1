core_sources += files(
  'drive.c', 'lane_assignment.c', 'network.c', 'program.c', 'random.c', 'sensitivity.c',
  'snapshot.c', 'state.c', 'step.c', 'switches.c', 'tables.c',
)
hosted_sources += files(
  'attractors.c', 'bnet_lexer.c', 'bnet_parse.c', 'bnet_read.c', 'bnet_repeats.c', 'bnet_write.c',
  'derrida.c', 'formula.c', 'heap.c', 'load.c', 'names.c', 'settle.c', 'successors.c',
)
kernel_sources += files('shuffle_kernel.c', 'switch_kernel.c')

# CaDiCaL is a static library in C++, whose one caller is compiled by the C compiler's own driver.
# Naming C++ to Meson would have another compiler, perhaps of another family, link every program.
solver_libraries = []
solver_objects = []
wanted = get_option('cadical')
if not bare_metal and not wanted.disabled()
  candidates = [
    cc.find_library('cadical', has_headers: 'ccadical.h', required: wanted),
    cc.find_library('stdc++', required: wanted),
  ]
  cxx = cc.cmd_array() + ['-std=c++11', '-O2', '-fPIC', '-fvisibility=hidden', '-Wall', '-Wextra']
  foreach flag : get_option('c_args')
    cxx += flag.startswith('-I') ? [flag] : []
  endforeach
  is_usable = (candidates[0].found() and candidates[1].found()
    and run_command(cxx, '-fsyntax-only', files('solver.cpp'), check: false).returncode() == 0
    and cc.links('void *ccadical_init(void); void *start(void) { return ccadical_init(); }',
      args: ['-shared', '-fPIC'], dependencies: candidates, name: 'CaDiCaL in a shared library'))
  assert(is_usable or not wanted.enabled(), 'CaDiCaL needs a C++ compiler, and -fPIC in its build')
  if is_usable
    solver_libraries = candidates
    solver_objects = [custom_target(input: 'solver.cpp', output: 'solver.o',
      command: cxx + ['-c', '@INPUT@', '-o', '@OUTPUT@'],
      depend_files: 'solver.h',
    )]
  endif
endif
if solver_objects.length() > 0
  hosted_sources += files('census.c', 'circuit.c', 'solve.c', 'tuples.c') + solver_objects
else
  hosted_sources += files('solve_absent.c')
endif
