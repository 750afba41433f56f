"""Each criterion checked against each model's figures."""
