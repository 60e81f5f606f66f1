c_tests += ['monitor/alarms', 'monitor/rates']
