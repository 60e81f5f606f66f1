c_tests += ['refine/resume', 'refine/search', 'refine/trials']
