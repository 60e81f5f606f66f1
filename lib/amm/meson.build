core_sources += files()
hosted_sources += files()
