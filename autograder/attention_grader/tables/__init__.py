"""The one reader and writer of CSV and xlsx tables. Start at `tables.io`."""
