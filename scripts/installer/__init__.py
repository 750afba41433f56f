"""The parts of build_installer.py and check_installer.py."""
