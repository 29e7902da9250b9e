"""A notebook autograder for one course chapter: attention."""
