"""Nonce words for experiments."""

from lexdb.workbench.running import Running


class Stimuli(Running):
    """Nonce words for experiments."""
