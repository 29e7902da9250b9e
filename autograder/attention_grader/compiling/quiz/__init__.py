"""Quiz items: the bank, those that a new paper asks, and those that a built one keeps."""
