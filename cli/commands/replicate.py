from pathlib import Path
from typing import Annotated

import typer

import lexdb

from ..options import Db, Format, Seed
from ..output import progress_bar, say, show

PANEL = "Run learners"


def replicate(
    study: Annotated[
        str | None,
        typer.Argument(
            help="plurals or diminutives. Default: both.",
            autocompletion=lambda: ["plurals", "diminutives"],
        ),
    ] = None,
    out: Annotated[
        str, typer.Option(metavar="FOLDER", help="For the report, its figures and its tables.")
    ] = "replication",
    plural_lexicon: Annotated[
        str, typer.Option(metavar="NAME", help="A lexicon of plurals, such as CELEX's.")
    ] = "nl-plural",
    plural_wugs: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A wug set with people's plurals. Can be given twice."),
    ] = None,
    diminutive_lexicon: Annotated[
        str, typer.Option(metavar="NAME", help="A lexicon of diminutives.")
    ] = "nl-diminutive",
    diminutive_wugs: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A wug set in place of the paper's. Can be repeated."),
    ] = None,
    seed: Seed = 1,
    format_: Format = "table",
    db: Db = None,
) -> None:
    """Run the studies of both papers, and write a report of which findings hold.

    The report is one HTML page; its figures and tables are also files. Stored runs are reused.
    """
    with progress_bar("Replicating") as progress:
        findings = lexdb.open(db).replicate(
            study,
            out=out,
            plural_lexicon=plural_lexicon,
            plural_wugs=plural_wugs or (),
            diminutive_lexicon=diminutive_lexicon,
            diminutive_wugs=diminutive_wugs or (),
            seed=seed,
            progress=progress,
        )
    show(findings.select("study", "verdict", "claim") if format_ == "table" else findings, format_)
    say(f"The report, with the figures behind each verdict: {Path(out, 'report.html')}")
