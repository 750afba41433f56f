"""The actions of the Rating step."""
