"""Naming why a function is wrong, by recovering what it does. Nothing here decides a score."""
