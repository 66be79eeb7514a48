from typing import TYPE_CHECKING, Annotated

import typer

import lexdb

from ..options import Db, Format, Seed
from ..output import printable, say, show

if TYPE_CHECKING:
    import polars as pl

PANEL = "Run learners"
TITLES = {
    "effects": "Effect of each setting, with 95% intervals from resampling items",
    "distribution": "Distribution over configs",
    "k": "By metric, decay and k",
    "transfer": "Transfer: how the best configs of one task rank on another",
}

Measure = Annotated[
    str | None,
    typer.Option(
        help="form_accuracy, class_accuracy or paper_accuracy. Default: the first that all have."
    ),
]
Where = Annotated[
    str | None, typer.Option(help="Use only the configs that meet this SQL condition.")
]


def analyze(
    run: Annotated[str, typer.Argument(help="A run with several configs.")],
    table: Annotated[
        str | None,
        typer.Option(
            help="Only this: effects, distribution, k or transfer.",
            autocompletion=lambda: list(TITLES),
        ),
    ] = None,
    measure: Measure = None,
    where: Where = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="RUN", help="The same sweep on another task. Can be repeated."),
    ] = None,
    seed: Seed = 1,
    format_: Format = "table",
    db: Db = None,
) -> None:
    """Show what each setting of a sweep does, and whether its best config is exceptional.

    Formats other than table write one table: the effects, unless --table names another.
    """
    bench, others = lexdb.open(db), against or []
    tables = [table or "effects"]
    if table is None and format_ == "table":
        grids = bench.grids([run, *others], measure, where)
        measure = grids[0].measure
        suits = {"k": "k" in grids[0].varying, "transfer": len(grids) > 1}
        tables = [name for name in TITLES if suits.get(name, True)]
    for name in tables:
        rows = bench.analyze(run, name, measure=measure, where=where, against=others, seed=seed)
        show(_headed(name, rows, name == tables[0]) if format_ == "table" else rows, format_)
    if format_ == "table" and "effects" in tables:
        say("p and marks treat configs as independent, as the paper did. Trust the intervals.")


def _headed(name: str, rows: "pl.DataFrame", first: bool) -> "pl.DataFrame":
    """Print a table's heading with what all its rows share, and narrow it for a terminal."""
    shared = [c for c in ("test", "measure") if c in rows and rows[c].n_unique() == 1]
    heading = f"{TITLES[name]} ({', '.join(rows[column][0] for column in shared)})"
    print(printable(heading) if first else f"\n{printable(heading)}")
    rows = rows.drop(shared)
    if name == "k":
        place = [column for column in ("test", "k") if column in rows]
        curves = rows.with_columns(curve=rows["metric"] + " " + rows["decay"])
        return curves.pivot("curve", index=place, values="mean").sort(place)
    return rows.rename({"difference_low": "from", "difference_high": "to"}, strict=False)
