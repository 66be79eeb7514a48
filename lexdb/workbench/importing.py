"""Bringing data in, and taking it out."""

from lexdb.workbench.core import Core


class Importing(Core):
    """Bringing data in, and taking it out."""
