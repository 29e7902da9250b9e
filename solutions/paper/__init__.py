"""The questions that are worked on paper: the shapes and the two tokens."""
