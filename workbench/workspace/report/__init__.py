"""The actions of the Report step: exporting, verifying and reduced copies."""
