"""What must hold of a build before anything is written."""
