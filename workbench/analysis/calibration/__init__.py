"""Whether stated chances come true, and restating them so that they do."""
