"""The `grade` command: a class on this machine, from its download into its record."""
