"""From the master notebook to each paper's notebooks and tests, by way of Otter Assign."""
