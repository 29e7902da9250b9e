"""A course that is an ordinary Otter master, built with no edit to it."""
