from typing import Annotated

import typer

import lexdb

from ..options import Db
from ..output import say

PANEL = "Run learners"
KINDS = {
    "gain-ratios": "each feature's weight",
    "value-differences": "a heat map for one feature",
    "box": "the spread of a sweep's accuracy",
    "effects": "what each setting of a sweep does",
    "k": "accuracy by k, metric and decay",
    "learning": "accuracy by training size",
    "confusions": "predicted against attested classes",
    "ratings": "people's responses against scores",
    "comparison": "what compare finds",
}


def figure(
    kind: Annotated[
        str,
        typer.Argument(
            help=" ".join(f"**{name}**: {shows}." for name, shows in KINDS.items()),
            autocompletion=lambda: list(KINDS),
        ),
    ],
    runs: Annotated[list[str], typer.Argument(help="One or more runs.")],
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="A .pdf, .svg or .png. Default: KIND.pdf.")
    ] = None,
    test: Annotated[str | None, typer.Option(help="Only this test. Default: each.")] = None,
    config: Annotated[int | None, typer.Option(help="Which config. Default: the best.")] = None,
    feature: Annotated[
        str | None, typer.Option(help="The feature of a heat map. Default: the weightiest.")
    ] = None,
    by: Annotated[
        str | None, typer.Option(help="A box plot's setting, or a column in place of the class.")
    ] = None,
    measure: Annotated[str | None, typer.Option(help="As for analyze, or for compare.")] = None,
    response: Annotated[str | None, typer.Option(help="As for compare.")] = None,
    where: Annotated[
        str | None, typer.Option(help="An SQL condition, as for analyze, evaluate or compare.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file.")] = False,
    db: Db = None,
) -> None:
    """Draw a figure for a paper, as PDF, SVG or PNG."""
    out = out or f"{kind}.pdf"
    lexdb.open(db).figure(
        kind,
        *runs,
        out=out,
        replace=replace,
        test=test,
        config=config,
        feature=feature,
        by=by,
        measure=measure,
        response=response,
        where=where,
    )
    say(f"Wrote {out}.")
