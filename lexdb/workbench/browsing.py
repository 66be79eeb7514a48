"""Pages of the store's contents, for looking around."""

from lexdb.workbench.core import Core


class Browsing(Core):
    """Pages of the store's contents, for looking around."""
