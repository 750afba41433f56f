"""The marks that a judge and the reviewer lay over a rule’s."""
