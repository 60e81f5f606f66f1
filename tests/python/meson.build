# Debian's packages serve this Python, which may not be the one on the PATH.
python = find_program('/usr/bin/python3', required: false)
if not python.found() or get_option('python') or get_option('b_sanitize') != 'none'
  subdir_done()
endif

python_environment = environment(test_environment + {
  'PYTHONPATH': meson.project_build_root() / 'python',
  'PYTHONPYCACHEPREFIX': meson.project_build_root() / 'python' / '__pycache__',
})
python_environment.prepend('PATH', meson.project_build_root() / 'bin')

# Each file is a test of its own, so that they share the cores.
foreach path : run_command('sh', '-c', 'cd "$0" && ls test_*.py', meson.current_source_dir(),
                           check: true).stdout().split()
  test('python/' + path.substring(5, -3), python,
    args: ['-m', 'pytest', '-q', files(path)],
    env: python_environment,
    depends: [staged_package, comma_locale],
    suite: 'python',
    priority: 1,
    timeout: 600,
  )
endforeach

test('python/packaging', find_program('packaging.sh'),
  args: meson.project_source_root(),
  env: test_environment,
  suite: 'slow',
  priority: 2,
  timeout: 1200,
)
