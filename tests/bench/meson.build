# Each C file here but the harness is a program.
foreach name : ['recovery']
  executable(name, name + '.c', 'harness.c', dependencies: example_common)
endforeach
