executable('ours', 'ours.c', dependencies: example_common)
