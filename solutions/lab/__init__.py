"""The lab: hidden inputs, and what each piece of evidence needs."""
