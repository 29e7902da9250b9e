"""Submissions that share rare work. It is for a person to judge, and changes no score."""
