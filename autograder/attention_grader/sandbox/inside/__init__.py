"""What runs beside student code. It never loads a key, and the judge trusts none of it."""
