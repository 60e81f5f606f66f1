def panels(results):
    yield from ()
