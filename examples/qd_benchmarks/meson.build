programs += {'qd_benchmarks': ['main', 'problems', 'search']}
