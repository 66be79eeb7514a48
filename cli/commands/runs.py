import lexdb

from ..options import Db, Format
from ..output import show

PANEL = "Run learners"


def runs(format_: Format = "table", db: Db = None) -> None:
    """List the runs. Formats other than table add their settings and fingerprints."""
    rows = lexdb.open(db).runs()
    show(rows.drop("settings", "data_fingerprint") if format_ == "table" else rows, format_)
