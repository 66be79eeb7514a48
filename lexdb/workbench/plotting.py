"""Gathering the rows for each kind of figure."""

import inspect
import re
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.learners.declaration import as_typed
from lexdb.phonology.inventory import Inventory
from lexdb.workbench.analyzing import Analyzing
from lexdb.workbench.core import log

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lexdb.experiments.grid_analysis import Grid

Runs = Sequence[str]
Text = str | None

FORMATS = ("pdf", "svg", "png")
SOUNDS = re.compile(r"(?!stress).+_\d+")  # the features that hold segments
MAX_FEATURES, MAX_VALUES, MAX_CLASSES = 60, 30, 10


class Plotting(Analyzing):
    """Figures."""

    def figure(
        self,
        kind: str,
        *runs: str,
        out: str | PathLike[str] | None = None,
        replace: bool = False,
        **options: object,
    ) -> "Figure":
        """A matplotlib figure of one or more runs, also saved if `out` is a PDF, SVG or PNG.

        Each kind takes some of test, config, feature, by, measure, response and where.
        """
        if kind not in KINDS:
            raise unknown("kind of figure", kind, KINDS)
        if not runs:
            raise LexdbError("Name at least one run.")
        format_ = Path(out or "").suffix.lower().removeprefix(".")
        if out is not None and format_ not in FORMATS:
            raise LexdbError(f"The name {out} must end in .pdf, .svg or .png.")
        _, _, *taken = inspect.signature(KINDS[kind]).parameters
        given = {name: value for name, value in options.items() if value is not None}
        for name in sorted(given.keys() - taken):
            raise LexdbError(f"The figure {kind} takes --{', --'.join(taken)}, but not --{name}.")
        names = [self.finished_run(run).name for run in dict.fromkeys(runs)]
        figure = KINDS[kind](self, names, **given)
        if out is not None:
            from lexdb.experiments.figures.style import render
            from lexdb.formats.files import writing

            with writing(Path(out), replace=replace) as [draft]:
                draft.write_bytes(render(figure, format_))
        return figure


def _panels(parts: Sequence[tuple[str, pl.DataFrame]]) -> pl.DataFrame:
    titled = [rows.with_columns(panel=pl.lit(title)) for title, rows in parts]
    return pl.concat(titled, how="diagonal_relaxed")


def _grids(bench: Plotting, runs: Runs, test: Text, measure: Text, where: Text) -> list["Grid"]:
    grids = bench.grids(runs, measure, where)
    for run in runs:
        if test and test not in (tests := [grid.test for grid in grids if grid.run == run]):
            raise unknown(f"test of {run}", test, tests)
    return [grid for grid in grids if test in (None, grid.test)]


def _config(bench: Plotting, run: str, config: int | None, test: Text = None) -> tuple[int, str]:
    """The config asked for, or else the best, and a title that names it if there are others."""
    [count] = bench.select("SELECT count(*) FROM configs WHERE run = $run", run=run).row(0)
    if config is None:
        scores = bench.scores(run)
        config = next(iter((scores.filter(test=test) if test else scores)["config"]), 1)
    if not 1 <= config <= count:
        raise LexdbError(f"The configs of {run} are numbered from 1 to {count}, not {config}.")
    return config, f"{run}, config {config}" if count > 1 else run


def _weights(bench: Plotting, view: str, run: str, config: int) -> pl.DataFrame:
    """One config's rows of a view of weights, for its first training set."""
    rows = bench.select(
        f"""FROM {view} WHERE run = $run AND config = $config
            AND fold = (SELECT min(fold) FROM stored.training
                        JOIN stored.finished_runs USING (run_id) WHERE run = $run)""",
        run=run,
        config=config,
    )
    if rows.is_empty():
        raise LexdbError(f"The run {run} has no {view.replace('_', ' ')}. Name a run of mbl.")
    return rows


def _gain_ratios(bench: Plotting, runs: Runs, config: int | None = None) -> "Figure":
    from lexdb.experiments.figures import plots

    parts = []
    for run in runs:
        number, title = _config(bench, run, config)
        rows = _weights(bench, "gain_ratios", run, number)
        if len(rows) > MAX_FEATURES:
            title += f": the {MAX_FEATURES} best features"
        parts.append((title, rows.top_k(MAX_FEATURES, by="gain_ratio").sort("position")))
    return plots.gain_ratios(_panels(parts))


def _value_differences(
    bench: Plotting, runs: Runs, config: int | None = None, feature: Text = None
) -> "Figure":
    from lexdb.experiments.figures import plots

    parts = []
    for run in runs:
        number, title = _config(bench, run, config)
        weights = _weights(bench, "gain_ratios", run, number).sort("gain_ratio", "position")
        chosen = feature or weights["feature"][-1]
        if chosen not in weights["feature"]:
            raise unknown("feature", chosen, weights["feature"])
        counts = _weights(bench, "value_counts", run, number).filter(feature=chosen)
        counts = counts.group_by("value").agg(pl.sum("exemplars"))
        common = counts.top_k(MAX_VALUES, by=["exemplars", "value"])["value"].implode()
        if len(counts) > MAX_VALUES:
            title += f", {MAX_VALUES} commonest values"
        rows = _weights(bench, "value_differences", run, number).filter(
            pl.col("value_a").is_in(common), pl.col("value_b").is_in(common), feature=chosen
        )
        lexicon = bench.lexicon(bench.finished_run(run).lexicon_id)
        if SOUNDS.fullmatch(chosen) and chosen not in lexicon.extras:
            ipa = {value: _ipa(lexicon.inventory, value) for value in rows["value_a"].unique()}
            if len(set(ipa.values())) == len(ipa):
                rows = rows.with_columns(pl.col("value_a", "value_b").replace(ipa))
        parts.append((f"{chosen} in {title}", rows))
    return plots.value_differences(_panels(parts))


def _ipa(inventory: Inventory, value: str) -> str:
    """A feature's value in IPA, with any marks of padding before it."""
    sounds = value.lstrip("=>")
    try:
        return value.removesuffix(sounds) + inventory.unpack(inventory.parse(sounds), ipa=True)
    except LexdbError:
        return value


def _box(
    bench: Plotting,
    runs: Runs,
    test: Text = None,
    by: Text = None,
    measure: Text = None,
    where: Text = None,
) -> "Figure":
    from lexdb.experiments.figures import plots

    grids = _grids(bench, runs, test, measure, where)
    if not any(grid.varying for grid in grids):
        raise LexdbError(
            "A box plot shows the configs of a sweep. For single ones, try comparison."
        )
    if len(runs) == 1:
        by = by or next(iter(grids[0].varying))
    parts = []
    for grid in grids:
        if by is None:
            parts.append((grid.test, grid.scores.with_columns(group=pl.lit(grid.run))))
            continue
        if by not in grid.settings:
            raise unknown(f"setting of {grid.run}", by, grid.settings)
        for value in grid.settings[by]:
            rows = grid.scores.filter(pl.col(by) == value)
            parts.append((grid.title, rows.with_columns(group=pl.lit(as_typed(value)))))
    return plots.box(_panels(parts), by or "run", grids[0].measure)


def _effects(
    bench: Plotting, runs: Runs, test: Text = None, measure: Text = None, where: Text = None
) -> "Figure":
    from lexdb.experiments.figures import plots

    grids = _grids(bench, runs, test, measure, where)
    return plots.effects(_panels([(grid.title, bench.tested_effects(grid)) for grid in grids]))


def _k(
    bench: Plotting, runs: Runs, test: Text = None, measure: Text = None, where: Text = None
) -> "Figure":
    from lexdb.experiments import grid_analysis
    from lexdb.experiments.figures import plots

    grids = _grids(bench, runs, test, measure, where)
    rows = _panels([(grid.title, grid_analysis.by_k(grid)) for grid in grids])
    return plots.k_curves(rows, grids[0].measure)


def _learning(
    bench: Plotting, runs: Runs, test: Text = None, measure: Text = None, where: Text = None
) -> "Figure":
    from lexdb.experiments.figures import plots

    parts, grids = [], _grids(bench, runs, test, measure, where)
    for grid in grids:
        if "size" not in grid.varying:
            raise LexdbError(
                f"size does not vary in {grid.run}. Run it with --size 100,300,1000,0."
            )
        [whole] = bench.select(
            """SELECT avg(lexemes) FROM (
                   SELECT count(DISTINCT lexeme) AS lexemes
                   FROM (SELECT lexicon_id, fold, unnest(items) AS item FROM stored.training
                         JOIN stored.finished_runs USING (run_id) WHERE run = $run AND size = 0
                         AND (fold > 0) = $held_out)
                   JOIN stored.entries USING (lexicon_id, item) GROUP BY fold)""",
            run=grid.run,
            held_out=grid.test in ("holdout", "folds"),
        ).row(0)
        accuracy = pl.col("accuracy")
        rows = grid.scores.group_by(pl.col("size").replace(0, round(whole or 0))).agg(
            mean=accuracy.mean(), worst=accuracy.min(), best=accuracy.max(), series=pl.lit(grid.run)
        )
        parts.append((grid.test, rows))
    return plots.learning(_panels(parts), grids[0].measure)


def _few_classes(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Pool the classes that are rare in the first column, which would make a figure unreadable."""
    sizes = rows.group_by(columns[0]).agg(size=pl.sum("items") if "items" in rows else pl.len())
    if max(rows[column].n_unique() for column in columns) <= MAX_CLASSES:
        return rows
    common = sizes.top_k(MAX_CLASSES - 1, by=["size", columns[0]])[columns[0]].implode()
    return rows.with_columns(
        pl.when(pl.col(c).is_in(common)).then(c).otherwise(pl.lit("(the rest)")) for c in columns
    )


def _confusions(
    bench: Plotting, runs: Runs, test: Text = None, config: int | None = None
) -> "Figure":
    from lexdb.experiments.figures import plots

    parts = []
    for grid in _grids(bench, runs, test, "class_accuracy", None):
        number, title = _config(bench, grid.run, config, grid.test)
        rows = bench.select(
            """SELECT attested_class AS attested, coalesce(predicted_class, '(none)') AS predicted,
                      items
               FROM confusions WHERE run = $run AND config = $config AND test = $test""",
            run=grid.run,
            config=number,
            test=grid.test,
        )
        parts.append((f"{title}: {grid.test}", _few_classes(rows, "attested", "predicted")))
    return plots.confusions(_panels(parts))


def _ratings(
    bench: Plotting,
    runs: Runs,
    test: Text = None,
    config: int | None = None,
    by: Text = None,
    where: Text = None,
) -> "Figure":
    from lexdb.experiments.figures import plots

    parts = []
    for run in runs:
        number, title = _config(bench, run, config, test)
        forms = bench.evaluate(run, test=test, config=number, where=where, by=by or ()).forms
        if forms.is_empty():
            raise LexdbError(f"The run {run} has no responses to set its scores against.")
        # The columns that an evaluation is split by come straight after the wug set.
        group = pl.nth(1) if by else pl.col("class")
        forms = forms.with_columns(group.cast(pl.String).fill_null("(none)").alias("class"))
        for (wug_set, kind), rows in forms.group_by("wug_set", "response", maintain_order=True):
            parts.append((f"{title}: {kind}s in {wug_set}", rows))
    return plots.ratings(_few_classes(_panels(parts), "class"))


def _comparison(
    bench: Plotting,
    runs: Runs,
    test: Text = None,
    by: Text = None,
    measure: Text = None,
    where: Text = None,
    response: Text = None,
) -> "Figure":
    from lexdb.experiments.figures import plots

    comparison = bench.compare(
        *runs, test=test, measure=measure, response=response, where=where, by=by
    )
    for note in comparison.notes:
        log.warning("%s", note)
    return plots.comparison(comparison.models.with_columns(panel=pl.lit(comparison.test)))


KINDS: dict[str, Callable[..., "Figure"]] = {
    "gain-ratios": _gain_ratios,
    "value-differences": _value_differences,
    "box": _box,
    "effects": _effects,
    "k": _k,
    "learning": _learning,
    "confusions": _confusions,
    "ratings": _ratings,
    "comparison": _comparison,
}
