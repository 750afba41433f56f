"""What stress scenarios do to the cases and to each model."""
