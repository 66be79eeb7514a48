from typing import Annotated, Any

import typer

import lexdb
from lexdb.learners.encoding import ENCODING, LABELS

from ..options import Db, with_settings
from ..output import say

PANEL = "Data and the store"


@with_settings("mbl", only=[setting.name for setting in (*ENCODING, LABELS)])
def export(
    what: Annotated[str, typer.Argument(help="A query, a view, a lexicon or a run.")],
    file: Annotated[str, typer.Argument(help="The file to write.")],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="tsv, csv, json, parquet, xlsx, latex, timbl or mgl. Default: by the extension.",
        ),
    ] = None,
    test: Annotated[
        str | None, typer.Option(metavar="NAME", help="For timbl and mgl: the words to test on.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file.")] = False,
    db: Db = None,
    **settings: Any,
) -> None:
    """Write rows for R, Excel or LaTeX, or a lexicon for TiMBL or the Java learner."""
    files = lexdb.open(db).export(what, file, to, test=test, replace=replace, **settings)
    say(f"Wrote {', '.join(files['file'])}.")
