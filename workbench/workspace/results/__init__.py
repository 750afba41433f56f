"""What the Results step shows."""
