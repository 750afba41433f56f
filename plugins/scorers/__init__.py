"""Rules that mark a language model's replies."""
