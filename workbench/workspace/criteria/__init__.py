"""The actions of the Criteria step."""
