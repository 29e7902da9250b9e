"""What is right, and why an answer is wrong, for whatever subject a course declares."""
