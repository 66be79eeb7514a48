from typing import Annotated, Any

import typer

import lexdb

from ..options import Db, Format, Replace
from ..output import printable, show

PANEL = "Data and the store"
COLUMNS, SOUNDS, WUGS = "Columns and cells", "Sounds", "Wug sets and outside scores"


def _option(panel: str, metavar: str, help_: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help_, rich_help_panel=panel)


def import_(
    source: Annotated[str, typer.Argument(help="A file, or a CELEX or Paralex folder.")],
    name: Annotated[str | None, typer.Option(help="Default: the file's name.")] = None,
    from_: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help="table, timbl, mgl, celex, unimorph, paralex, wugs or scores. "
            "Default: by the file's extension, else table.",
        ),
    ] = None,
    replace: Replace = False,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="List the rows with problems, and import the rest.")
    ] = False,
    base: Annotated[str | None, _option(COLUMNS, "NAME", "The base's column or cell.")] = None,
    derived: Annotated[
        str | None, _option(COLUMNS, "NAME", "The derived form's column, cell or CELEX inflection.")
    ] = None,
    columns: Annotated[
        str | None, _option(COLUMNS, "LIST", "Such as class=Typ,frequency=3, or all in order.")
    ] = None,
    header: Annotated[
        bool | None, _option(COLUMNS, "", "Whether the first row is one.", "--header/--no-header")
    ] = None,
    sheet: Annotated[str | None, _option(COLUMNS, "NAME", "A spreadsheet's sheet.")] = None,
    inventory: Annotated[
        str | None, _option(SOUNDS, "NAME|FILE", "nl, en, de, a stored one, or a feature table.")
    ] = None,
    notation: Annotated[
        str | None,
        _option(SOUNDS, "signs|scale", "Whether -1 in a feature table is minus, or inapplicable."),
    ] = None,
    transcription: Annotated[
        str | None, _option(SOUNDS, "KIND", "disc, ipa or spelling. Default: told from the words.")
    ] = None,
    map_: Annotated[
        str | None, _option(SOUNDS, "FILE", "Old and new segments, in two columns.", "--map")
    ] = None,
    vowels: Annotated[str | None, _option(SOUNDS, "LIST", "The vowels, such as a,e,ij.")] = None,
    digraphs: Annotated[
        str | None, _option(SOUNDS, "LIST", "Letters that make one segment, such as ch,ng.")
    ] = None,
    stress: Annotated[
        str | None,
        _option(SOUNDS, "PLACE", "initial, second, antepenultimate, penultimate or final."),
    ] = None,
    lexicon: Annotated[
        str | None, _option(WUGS, "NAME", "The lexicon whose sounds and classes the wugs have.")
    ] = None,
    layout: Annotated[
        str | None,
        _option(WUGS, "NAME", "How responses are laid out. Default: told from the file."),
    ] = None,
    match: Annotated[
        str | None, _option(WUGS, "change|class", "What links a response to a candidate.")
    ] = None,
    response: Annotated[
        str | None, _option(WUGS, "rating|production", "What the numbers are.")
    ] = None,
    test: Annotated[str | None, _option(WUGS, "NAME", "The wug set that was scored.")] = None,
    format_: Format = "table",
    db: Db = None,
) -> None:
    """Import a lexicon, a wug set or another model's scores. A failed import changes nothing."""
    given = {option: value for option, value in locals().items() if value is not None}
    given.pop("db", None)
    del given["format_"]
    report = lexdb.open(db).import_(**given)
    if format_ != "table" or from_ in ("wugs", "scores"):
        show(report, format_)
        return
    for row in report.iter_rows(named=True):
        print(printable(f"Imported the {row.pop('kind')} {row.pop('lexicon')}"))
        for fact, value in row.items():
            if value is not None:
                figure = f"{value:.1%}" if isinstance(value, float) else f"{value:,}"
                print(f"  {fact.replace('_', ' '):<16}{figure:>9}")
