"""The actions of the Cases step."""
