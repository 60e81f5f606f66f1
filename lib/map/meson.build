core_sources += files('map.c', 'save.c')
hosted_sources += files('file.c', 'heap.c', 'load.c', 'table.c', 'text.c')
