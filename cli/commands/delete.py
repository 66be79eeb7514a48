from typing import Annotated

import typer

import lexdb

from ..options import Db
from ..output import say

PANEL = "Data and the store"


def delete(
    kind: Annotated[str, typer.Argument(help="run or lexicon. A wug set counts as a lexicon.")],
    names: Annotated[list[str] | None, typer.Argument(help="The names to delete.")] = None,
    compact: Annotated[bool, typer.Option(help="Rewrite the file to give the disk back.")] = True,
    db: Db = None,
) -> None:
    """Delete runs or lexicons. A run keeps the data that it was made from."""
    if not names:
        name = "NAME" if kind in ("run", "lexicon") else kind
        raise lexdb.LexdbError(f"Type lexdb delete run {name}, or lexdb delete lexicon {name}")
    lexdb.open(db).delete(kind, *names, compact=compact)
    say(f"Deleted {', '.join(names)}.")
