"""A student's values in an ordinary Otter test: data keeps its exact type, the rest is a handle."""
