"""Running student code where it can reach no answer; only plain data comes back."""
