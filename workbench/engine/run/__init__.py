"""One run: its plan, its sets of cases, its attacks and its progress."""
