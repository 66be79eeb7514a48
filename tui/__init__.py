"""The terminal UI: one module per screen."""
