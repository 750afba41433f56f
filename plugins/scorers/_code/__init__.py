"""The parts of the scorer in `unit_tests.py`."""
