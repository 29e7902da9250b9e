"""A notebook autograder that names each mistake. A course folder gives it a subject."""
