sim_tests = ['sim/hexapod']
