programs += {
  'hexapod_studies': [
    'ablations', 'damages', 'descriptors', 'in_map', 'in_parameters', 'main', 'maps', 'report',
    'runs', 'sampling', 'slopes',
  ],
}
