# Debian's packages serve this Python, which may not be the one on the PATH. tests/run makes a
# virtual environment over it, which adds MuJoCo's wheel.
python = find_program(meson.project_build_root() / 'venv/bin/python', '/usr/bin/python3',
                      required: false)
if not python.found() or get_option('python') or get_option('b_sanitize') != 'none'
  subdir_done()
endif

# Hundreds of interpreters start. None should compile a module again, or start BLAS's threads.
test_environment += {'PYTHONDONTWRITEBYTECODE': '', 'OPENBLAS_NUM_THREADS': '1'}

python_environment = environment(test_environment)
python_environment.set('PYTHONPATH', meson.project_build_root() / 'python')
python_environment.prepend('PATH', meson.project_build_root() / 'bin')

# Each file is a test of its own, so that they share the cores.
foreach path : run_command('sh', '-c', 'cd "$0" && ls test_*.py', meson.current_source_dir(),
                           check: true).stdout().split()
  name = path.substring(5, -3)
  test('python/' + name, python,
    args: ['-m', 'pytest', '-q', files(path)],
    env: python_environment,
    depends: [staged_package, comma_locale],
    suite: 'python',
    priority: name in ['cluster', 'legged_commands', 'manual', 'map_build', 'watch'] ? 2 : 1,
    timeout: 600,
  )
endforeach

foreach name, suite : {'wheel': 'slow', 'from_source': 'release', 'bare_machine': 'release'}
  test('python/' + name, find_program(name + '.sh'),
    args: [meson.project_source_root(), meson.project_build_root()],
    depends: staged_package,
    env: test_environment,
    suite: suite,
    priority: 4,
    timeout: 1200,
  )
endforeach
