"""The engine and its three doors: Gradescope, a local batch and `otter run`."""
