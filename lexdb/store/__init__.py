"""The DuckDB file: connections, its format, and what is read from and written to it."""
