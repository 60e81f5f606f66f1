def panels(results):
    return iter(())
