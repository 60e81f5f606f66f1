c_tests += [
  'bayesopt/choice', 'bayesopt/constraints', 'bayesopt/kinds', 'bayesopt/outcome',
  'bayesopt/pending', 'bayesopt/resume', 'bayesopt/trials',
]
