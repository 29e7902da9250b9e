"""Each LMS's download: who handed in which files, and when."""
