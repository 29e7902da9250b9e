"""Finding and reading notebooks, LMS downloads, and who is who."""
