"""Finding slices of the cases on which a model does badly, and labels that look wrong."""
