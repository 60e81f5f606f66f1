c_tests += ['base/errors', 'base/files', 'base/pool', 'base/random', 'base/snapshots']

# The programs below work from the table in support/subjects.c, and watch the library's allocations.
tests_folder = meson.project_source_root() / 'tests'
subject_sources = ['../support/calls.c', '../support/subjects.c', '../support/wrapped.c']
foreach stem : [
  'ahhs', 'amm', 'base', 'diagnosis', 'elites', 'gp', 'healer', 'legged', 'map', 'motivation',
  'planner', 'rbn', 'recovery', 'refinement', 'rehearser', 'signals', 'sim',
]
  subject_sources += '../support/subjects' / stem + '.c'
endforeach

with_support = declare_dependency(
  include_directories: [public_include, include_directories('..')],
  compile_args: '-DFIXTURES="@0@"'.format(tests_folder / 'fixtures'),
  dependencies: [cmocka, gsl, libm, threads],
)
with_subjects = declare_dependency(
  link_whole: [checked_library] + static_library('test-subjects', subject_sources,
    c_args: '-DHEADERS="@0@"'.format(meson.project_source_root() / 'include/adaptbot'),
    dependencies: with_support,
  ),
  link_with: support,
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=fsync,--wrap=qsort',
  dependencies: with_support,
)

foreach name : [
  'base/allocations', 'base/extremes', 'base/kinds', 'base/placing', 'base/saving',
  'soak/controllers', 'threads/races',
]
  program = executable(name.underscorify(), '..' / name + '.c',
    c_args: get_option('b_sanitize') == 'none' ? [] : '-DSANITISED',
    dependencies: with_subjects,
  )
  suites = name in ['base/kinds', 'base/placing'] ? ['arm'] : []
  test(name, program, suite: suites, timeout: 300)
endforeach

# The other C tests link the checked copy. Python and the examples use the shared libraries.
if not meson.is_cross_build()
  test('base/snapshots, linked shared', executable('base_snapshots_shared', 'snapshots.c',
    link_with: [support, libraries['adaptbot'].get_shared_lib()],
    dependencies: with_support,
  ))
endif

# This includes the source that it tests, to give it other processors.
if host_machine.cpu_family() == 'x86_64'
  test('base/isa', executable('base_isa', 'isa.c', dependencies: with_support))
endif

# A project that builds the library as a part of itself may define this.
test('base/errors with _GNU_SOURCE', executable('base_errors_gnu',
  'errors.c', '../../lib/base/error_format.c',
  c_args: '-D_GNU_SOURCE',
  link_with: [support, checked_library],
  dependencies: with_support,
))

# fuzz/run links each target with libFuzzer. Any other build replays the inputs that were kept.
foreach name : ['bnet', 'snapshot', 'text_map']
  source = '../fuzz' / name + '.c'
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable('fuzz_' + name, source, link_args: '-fsanitize=fuzzer', dependencies: with_subjects)
  else
    test('fuzz/' + name, executable('fuzz_' + name, source, '../fuzz/replay.c',
      c_args: '-DKEPT_INPUTS="@0@"'.format(tests_folder / 'fuzz/cases' / name),
      dependencies: with_subjects,
    ))
  endif
endforeach
