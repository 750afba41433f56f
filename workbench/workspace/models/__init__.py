"""The actions of the Models step."""
