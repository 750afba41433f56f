"""The Answers tab: reading written answers side by side, and marking them."""
