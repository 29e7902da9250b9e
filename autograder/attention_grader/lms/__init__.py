"""Gradebooks: our own, and the exports and rosters of an LMS."""
