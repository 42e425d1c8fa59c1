"""Programs that make the examples' data."""
