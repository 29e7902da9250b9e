"""What a student gets back, and the results folder that holds it."""
