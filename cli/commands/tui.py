import sys
from pathlib import Path
from typing import Annotated

import typer

import lexdb

from ..options import Db

PANEL = "Ask about words"


def tui(
    lexicon: Annotated[str, typer.Argument(help="The lexicon to start with.")] = "",
    db: Db = None,
) -> None:
    """Browse lexicons, words, rules and runs, start runs and write SQL, in a terminal UI."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise lexdb.LexdbError("The terminal UI needs a terminal. In a script, use lexdb sql.")
    from lexdb.tui.app import Lexdb

    bench = lexdb.open(db)
    # A wrong name or a file that is no store is better told here than inside the app.
    bench.lexicon_id(lexicon) if lexicon else bench.select("SELECT 1")
    app = Lexdb(bench, lexicon, Path(typer.get_app_dir("lexdb"), "history.json"))
    app.run()
    raise typer.Exit(app.return_code or 0)
