import sys

# Elsewhere, scripts/wine.py runs them.
collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]
