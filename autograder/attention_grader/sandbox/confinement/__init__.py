"""What keeps student code in: file access, system calls, and the probe that proves both."""
