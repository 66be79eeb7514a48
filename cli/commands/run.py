import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lexdb
from lexdb.learners import LEARNERS

from ..options import Db, Format, LexiconName, Replace, Seed, with_settings
from ..output import filled, progress_bar, say, show, table

if TYPE_CHECKING:
    from lexdb.workbench import Workbench

PANEL = "Run learners"
BEST_SHOWN = 10
LEARNER_HELP = " ".join(f"**{each.name}**: {each.summary}" for each in LEARNERS.values())


@with_settings()
def run(
    learner: Annotated[
        str, typer.Argument(help=LEARNER_HELP, autocompletion=lambda: list(LEARNERS))
    ],
    lexicon: LexiconName,
    name: Annotated[str | None, typer.Option(help="A name for the run.")] = None,
    holdout: Annotated[float | None, typer.Option(help="Test on this share of the words.")] = None,
    folds: Annotated[int | None, typer.Option(help="Cross-validate over this many folds.")] = None,
    leave_one_out: Annotated[
        bool, typer.Option("--leave-one-out", help="Test each word on all the others.")
    ] = False,
    test: Annotated[
        list[str] | None, typer.Option(help="Test on this lexicon or wug set. Can be repeated.")
    ] = None,
    where: Annotated[
        str | None, typer.Option(help="Use only the entries that meet this SQL condition.")
    ] = None,
    group_by: Annotated[
        str | None, typer.Option(help="Keep words with the same value of this column in one fold.")
    ] = None,
    grid: Annotated[
        str | None, typer.Option(help="A named sweep: paper. Without a task it holds out 5%.")
    ] = None,
    seed: Seed = 1,
    replace: Replace = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Compute on this Dask cluster.")
    ] = None,
    format_: Format = "table",
    db: Db = None,
    **settings: Any,
) -> None:
    """Run a learner, store every prediction, and show the scores.

    Each setting takes a comma-separated list, and the run covers every combination.
    The same command again reuses the run, or resumes it if it was interrupted.
    """
    bench = lexdb.open(db)
    with progress_bar(f"{learner} on {lexicon}") as progress:
        name = bench.store_run(
            learner,
            lexicon,
            name=name,
            holdout=holdout,
            folds=folds,
            leave_one_out=leave_one_out,
            test=test or (),
            where=where,
            group_by=group_by,
            grid=grid,
            seed=seed,
            replace=replace,
            scheduler=scheduler,
            progress=progress,
            **settings,
        )
    _summarize(bench, name, format_)


def _summarize(bench: "Workbench", run: str, format_: str) -> None:
    with bench.store.reading():  # one opening for the three queries
        scores, settings = bench.scores(run), bench.finished_run(run).settings
        config = next(iter(scores["config"]), 1)
        by_class = bench.class_scores(run, config)
    fixed = [name for name, values in settings.items() if len(values) == 1]
    say(f"Stored as the run {run}.")
    if format_ != "table":
        show(scores, format_)
    if scores.is_empty():
        say("Nothing was tested. For scores, add --holdout, --folds, --leave-one-out or --test.")
        return
    if format_ == "table":
        best = scores.group_by("test", maintain_order=True).head(BEST_SHOWN)
        table(filled(best.drop("run", *fixed)))
        if len(best) < len(scores):
            say(f"These are the best {BEST_SHOWN} configs. The view scores has them all.")
    if len(by_class):
        file = sys.stdout if format_ == "table" else sys.stderr
        print(f"\nConfig {config} by class:", file=file)
        table(filled(by_class), file)
