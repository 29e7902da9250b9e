"""The class record: people, who is who, and every fact about their work."""
