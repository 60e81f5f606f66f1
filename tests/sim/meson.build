c_tests += ['sim/arena_input', 'sim/arena_motion', 'sim/arena_sensors', 'sim/arm', 'sim/hexapod']
