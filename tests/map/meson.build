c_tests += ['map/arrays', 'map/extras', 'map/text']
