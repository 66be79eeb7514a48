from typing import Annotated, Any

import typer

import lexdb
from lexdb.learners import LEARNERS

from ..options import Db, Format, Hide, LexiconName, with_settings
from ..output import say, show

PANEL = "Ask about words"


@with_settings()
def predict(
    lexicon: LexiconName,
    words: Annotated[
        list[str], typer.Argument(help="Spellings, /transcriptions/, or both: hond=/hOnt/.")
    ],
    learner: Annotated[
        str,
        typer.Option(help=f"One of: {', '.join(LEARNERS)}.", autocompletion=lambda: list(LEARNERS)),
    ] = "mbl",
    hide: Hide = False,
    format_: Format = "table",
    db: Db = None,
    **settings: Any,
) -> None:
    """Inflect real or nonce words: each word's candidates, best first."""
    rows = lexdb.open(db).predict(lexicon, *words, learner=learner, hide=hide, **settings)
    show(rows, format_)
    if "retrieved" in rows["source"]:
        say("A known word is retrieved from memory. To see what analogy would do, add --hide.")
    if "guessed" in rows["transcription"]:
        say("To override a guessed transcription, give your own: WORD=/TRANSCRIPTION/.")
