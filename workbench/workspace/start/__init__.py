"""Starting a study: from a file, a sample, or a request made by a command or from Python."""
