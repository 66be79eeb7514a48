from typing import TYPE_CHECKING, Annotated, Literal

import typer

import lexdb

from ..options import Db, Format
from ..output import say, show

if TYPE_CHECKING:
    from lexdb.workbench import Workbench

PANEL = "Compare with people"
TITLES = {
    "agreement": "Agreement with people's favourite form",
    "fit": "Scores against responses, within each class and overall",
    "orders": "Scores against orders of preference",
}
DETAILS = ("slope_low", "slope_high", "intercept", "r_squared", "rho_low", "rho_high", "p")
Table = Literal["agreement", "fit", "orders", "wugs", "forms", "unmatched"]


def evaluate(
    run: Annotated[str, typer.Argument(help="A run that was tested on a wug set.")],
    table: Annotated[
        Table | None, typer.Option(help="Show this one table in full, for every config.")
    ] = None,
    test: Annotated[str | None, typer.Option(help="Only this wug set.")] = None,
    config: Annotated[int | None, typer.Option(help="Only this config.")] = None,
    where: Annotated[
        str | None, typer.Option(help="Use only the responses that meet this SQL condition.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(help="Split by this column. Can be repeated.")
    ] = None,
    format_: Format = "table",
    db: Db = None,
) -> None:
    """Set a run's scores against people's responses to wugs.

    A form that the run does not offer scores 0; coverage is the share that it does offer.
    """
    bench, columns = lexdb.open(db), [name for each in by or () for name in each.split(",")]
    evaluation = bench.evaluate(run, test=test, config=config, where=where, by=columns)
    if table or format_ != "table":
        rows = getattr(evaluation, table or "fit")
        show(evaluation.orders if rows.is_empty() and not table else rows, format_)
        if table and rows.is_empty():
            say(f"The table {table} has no rows for these responses.")
        return
    if config is None and (config := _best(bench, run, test, where)):
        evaluation = bench.evaluate(run, test=test, config=config, where=where, by=columns)
    for name, title in TITLES.items():
        if len(rows := getattr(evaluation, name)):
            empty = [column.name for column in rows if column.is_null().all()]
            print(title)
            show(rows.drop("config", *{*DETAILS, *empty} - {*columns}, strict=False), format_)
            print()
    if unmatched := len(evaluation.unmatched):
        say(f"Forms that match no candidate, and score 0: {unmatched}. See --table unmatched.")


def _best(bench: "Workbench", run: str, test: str | None, where: str | None) -> int | None:
    """In a sweep, the config that agrees most with people."""
    rows = bench.evaluate(run, test=test, where=where).agreement
    if (count := rows["config"].n_unique()) == 1:
        return None
    means = rows["config", "class_agreement"].group_by("config").mean()
    best = int(means.sort("class_agreement", "config", descending=[True, False])["config"][0])
    say(
        f"This is config {best}, the best of {count:,} on these very wugs, which "
        "flatters it. For a fair figure use lexdb compare; for every config, --table."
    )
    return best
