"""The questions that are worked on paper: the quiz, the shapes and the two tokens."""
