"""Runs against people's responses, and against each other."""

from lexdb.workbench.running import Running


class Evaluating(Running):
    """Runs against people's responses, and against each other."""
