"""The child process in which models run, and the protocol spoken with it."""
