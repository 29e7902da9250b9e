"""Made-up classes with planted copies, to measure `similar`."""
