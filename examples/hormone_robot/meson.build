example_tests += {}
