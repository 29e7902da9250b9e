"""Reading a course's YAML and Python, with each mistake named by its line."""
