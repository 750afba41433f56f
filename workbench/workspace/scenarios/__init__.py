"""The actions of the Scenarios step."""
