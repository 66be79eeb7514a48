"""A word's encoding and its nearest exemplars."""

from lexdb.workbench.core import Core


class Neighbours(Core):
    """A word's encoding and its nearest exemplars."""
