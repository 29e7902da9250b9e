"""Manual marks: sheets, the marking page, and marks in the zip."""
