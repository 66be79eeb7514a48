import lexdb

from ..options import Db, Format
from ..output import show

PANEL = "Data and the store"


def lexicons(format_: Format = "table", db: Db = None) -> None:
    """List the lexicons and wug sets."""
    show(lexdb.open(db).lexicons(), format_)
