"""The lab: hidden checks of three functions, their diagnosis, and the student's own checks."""
