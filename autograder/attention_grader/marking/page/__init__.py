"""The marking page: its state, its routes, and the static files that the browser runs."""
