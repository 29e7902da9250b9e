"""Manual marks: the store, sheets and the marking page."""
