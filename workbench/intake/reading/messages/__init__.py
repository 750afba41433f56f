"""What reading a file can say: why it refuses, what it asks, and what it did to rows and values."""
