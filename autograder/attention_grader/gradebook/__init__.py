"""What an instructor takes away: LMS files and the class report."""
