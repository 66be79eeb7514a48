from pathlib import Path
from typing import Annotated, Literal

import typer

import lexdb

from ..options import Db, Format, LexiconName, Replace, Seed
from ..output import say, show

PANEL = "Ask about words"
CONSTRAINTS = "Constraints; a range is 2, 2-4, 2- or -4"


def _range(help_: str) -> object:
    return typer.Option(metavar="RANGE", help=help_, rich_help_panel=CONSTRAINTS)


def stimuli(
    lexicon: LexiconName,
    name: Annotated[str, typer.Option(help="A name for the wug set.")],
    count: Annotated[int, typer.Option(help="How many words.")] = 40,
    syllables: Annotated[str, _range("How many syllables.")] = "1-2",
    segments: Annotated[str | None, _range("How many segments.")] = None,
    letters: Annotated[str | None, _range("How many letters.")] = None,
    neighbours: Annotated[str | None, _range("How many bases are one segment away.")] = None,
    bigram_frequency: Annotated[
        str | None, _range("How often its pairs of segments occur in the bases, on average.")
    ] = None,
    pattern: Annotated[
        str | None, typer.Option(help="A pattern, as for find.", rich_help_panel=CONSTRAINTS)
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(
            help="Avoid the words of this lexicon, or file of spellings. Can be repeated.",
            rich_help_panel=CONSTRAINTS,
        ),
    ] = None,
    choose: Annotated[
        Literal["balance", "disagree", "random"],
        typer.Option(help="Even out the first learner's classes, or set two learners at odds."),
    ] = "balance",
    learner: Annotated[
        list[str] | None,
        typer.Option(help="A learner, or a run for its settings. Default: mbl, and then mgl."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the questionnaire to this .xlsx, .csv or .tsv file.")
    ] = None,
    seed: Seed = 1,
    replace: Replace = False,
    format_: Format = "table",
    db: Db = None,
) -> None:
    """Make nonce words, store them as a wug set, and give a questionnaire of their forms."""
    questionnaire = lexdb.open(db).stimuli(
        lexicon,
        name=name,
        count=count,
        syllables=syllables,
        segments=segments,
        letters=letters,
        pattern=pattern,
        neighbours=neighbours,
        bigram_frequency=bigram_frequency,
        exclude=exclude or (),
        choose=choose,
        learners=learner or (),
        out=out,
        seed=seed,
        replace=replace,
    )
    if not out:
        show(questionnaire, format_)
    say(
        f"Stored the wug set {name}. Real words that the lexicon lacks can slip in: read it, and "
        "name them in a file for --exclude.\nFill in participant and rating, then: "
        f"lexdb import {out or 'FILE'} --from wugs --lexicon {lexicon} --name {name} --replace"
    )
