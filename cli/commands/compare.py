from typing import Annotated, Literal

import typer

import lexdb

from ..options import Db, Format, Seed
from ..output import printable, say, show

PANEL = "Compare with people"
SHOWN = 10
TITLES = {
    "classes": "By class",
    "pairs": "Paired differences, with p corrected by Holm's method",
    "disagreements": "Where the runs disagree most",
}
Table = Literal["models", "classes", "pairs", "disagreements"]


def compare(
    runs: Annotated[list[str], typer.Argument(help="Runs that were tested on the same items.")],
    test: Annotated[str | None, typer.Option(help="Which test, if they share several.")] = None,
    measure: Annotated[
        str | None,
        typer.Option(
            help="form_accuracy, class_accuracy or, for wugs, within_r, pooled_r or pair_agreement."
        ),
    ] = None,
    response: Annotated[
        str | None, typer.Option(help="rating or production, if the wugs have both.")
    ] = None,
    where: Annotated[
        str | None, typer.Option(help="Use only the responses or entries that meet this condition.")
    ] = None,
    by: Annotated[str | None, typer.Option(help="A column to use in place of the class.")] = None,
    table: Annotated[Table | None, typer.Option(help="Show this one table in full.")] = None,
    seed: Seed = 1,
    format_: Format = "table",
    db: Db = None,
) -> None:
    """Compare runs on the same items, with intervals, baselines and paired tests.

    Where a run has several configs, they are chosen by cross-validation over the items.
    """
    comparison = lexdb.open(db).compare(
        *runs, test=test, measure=measure, response=response, where=where, by=by, seed=seed
    )
    say(f"The measure on {comparison.test} is {comparison.measure}: {comparison.description}.")
    for note in comparison.notes:
        say(note)
    if table or format_ != "table":
        show(getattr(comparison, table or "models"), format_)
        return
    show(comparison.models.drop("kind", "measure", "chosen"), format_)
    for model, chosen in comparison.models.select("model", "chosen").drop_nulls().iter_rows():
        print(printable(f"For {model}, cross-validation chose {chosen}."))
    for name, title in TITLES.items():
        if len(rows := getattr(comparison, name)):
            print(f"\n{title}")
            if name == "classes":
                rows = rows.pivot("class", index="model", values="value")
                rows = rows.select(rows.columns[: SHOWN + 1])
            show(rows.head(SHOWN) if name == "disagreements" else rows, format_)
