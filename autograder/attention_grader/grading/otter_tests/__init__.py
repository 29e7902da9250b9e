"""Ordinary Otter tests, run by the judge on a student's data and on handles to their objects."""
