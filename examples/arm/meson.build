programs += {'arm': ['cases', 'main', 'map', 'searches', 'study']}
