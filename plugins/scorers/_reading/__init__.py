"""What several rules share: finding the answer in a reply, and comparing words, numbers and formulas."""
