"""Rules and patterns."""

from lexdb.workbench.running import Running


class Rules(Running):
    """Rules and patterns."""
