"""The public checks, which the build packs into the notebook with the engine modules they import.

They run in a student's own Python, so all of them need only NumPy and the standard library.
"""
