"""An Otter master's data files and libraries."""
