c_tests += ['map/arrays', 'map/text']
