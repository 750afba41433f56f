"""Building and trying the program for Windows, on Linux."""
