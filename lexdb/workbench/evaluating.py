"""Runs against people's responses, and against each other."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.lexicon import Lexicon
from lexdb.store import lexicons
from lexdb.store.runs import Run
from lexdb.workbench.running import Running

if TYPE_CHECKING:
    from lexdb.experiments.evaluation.answers import Answers
    from lexdb.experiments.evaluation.comparison import Comparison, Measure
    from lexdb.experiments.evaluation.judgments import Evaluation

MAX_PARTS = 1000
ACCURACIES = ("form_accuracy", "class_accuracy")
FITS = {"within_r": "rating production", "pooled_r": "rating production", "pair_agreement": "rank"}


class Evaluating(Running):
    """Runs against people's responses, and against each other."""

    def evaluate(
        self,
        run: str,
        *,
        test: str | None = None,
        config: int | None = None,
        where: str | None = None,
        by: str | Sequence[str] = (),
    ) -> "Evaluation":
        """A run's fit to the responses to its wug sets, as tables that are computed when read.

        `where` is SQL on the view `responses`, and `by` names its columns to split by.
        """
        from lexdb.experiments.evaluation.judgments import Evaluation, Part

        record, by = self.finished_run(run), by.split(",") if isinstance(by, str) else list(by)
        wug_sets = self.select(
            """SELECT wug_set, lexicon_id FROM stored.wug_tests WHERE run = $run
               AND lexicon_id IN (SELECT lexicon_id FROM stored.responses) ORDER BY wug_set""",
            run=run,
        )
        if wug_sets.is_empty():
            raise LexdbError(
                f"The run {run} was tested on no wug set with responses. Import them with "
                "--from wugs, and then run the learner with --test."
            )
        if test and test not in wug_sets["wug_set"]:
            raise unknown(f"wug set of {run}", test, wug_sets["wug_set"])
        parts = []
        for name, id_ in (wug_sets.filter(wug_set=test) if test else wug_sets).iter_rows():
            responses = self._responses(name, id_, where)
            answers = self._answers(record, name, responses, config)
            for labels, rows in _split(responses, by, name):
                parts.append(Part({"wug_set": name} | labels, rows, answers))
        return Evaluation(parts)

    def _responses(self, wug_set: str, lexicon_id: int, where: str | None) -> pl.DataFrame:
        with self.store.reading() as connection:
            rows = lexicons.rows_where(connection, "responses", lexicon_id, where or "true")
        if rows.is_empty():
            lack = f"no response that meets the condition {where}" if where else "no responses"
            raise LexdbError(f"{wug_set} has {lack}.")
        return rows.drop("lexicon_id")

    def _answers(
        self, run: Run, wug_set: str, responses: pl.DataFrame, config: int | None = None
    ) -> "Answers":
        from lexdb.experiments.evaluation.answers import Answers

        configs = self._configs(run)["config"]
        if config is not None:
            if not 1 <= config <= len(configs):
                raise LexdbError(f"{run.name} has configs 1 to {len(configs)}, and no {config}.")
            configs = configs.filter(configs == config)
        answers = Answers(self.store, run, wug_set, configs.to_numpy())
        bases = (rows.select("item", "base").unique() for rows in (responses, answers.outcomes))
        ours, theirs = (
            rows.with_columns(pl.col("base").str.replace_all(" ", "")) for rows in bases
        )
        if len(ours.join(theirs, on=["item", "base"], how="anti")):
            raise LexdbError(
                f"{wug_set} is written in other symbols than the lexicon of {run.name}. "
                "Import it again with --lexicon naming that lexicon, and repeat the run."
            )
        return answers

    def _configs(self, run: Run) -> pl.DataFrame:
        return self.select("FROM stored.configs WHERE run_id = $id ORDER BY config", id=run.run_id)

    def compare(
        self,
        *runs: str,
        test: str | None = None,
        measure: str | None = None,
        response: str | None = None,
        where: str | None = None,
        by: str | None = None,
        seed: int = 1,
    ) -> "Comparison":
        """Runs on the same items, with baselines and paired tests.

        A run with several configs has them chosen by cross-validation over the items. `where` is
        SQL on `responses` or, for a lexicon, `entries`. `by` takes the place of the class.
        """
        from lexdb.experiments.evaluation.comparison import compared, unequal_inputs

        if not runs:
            raise LexdbError("Name the runs to compare.")
        if measure not in (None, *ACCURACIES, *FITS):
            raise unknown("measure", str(measure), [*ACCURACIES, *FITS])
        seed %= 2**32
        records = [self.finished_run(run) for run in dict.fromkeys(runs)]
        tests = self._shared_test(records, test)
        tested, names = self.lexicon(tests["lexicon_id"][0]), dict(tests["run", "test"].rows())
        learned = (self.lexicon(run.lexicon_id) for run in records)
        lexicon = next((each for each in learned if each.kind == "lexicon"), None)
        formless = tests.filter(~pl.col("has_forms"))["run"]
        if measure == "form_accuracy" and len(formless):
            raise LexdbError(
                f"There are no forms to judge in some config of {', '.join(formless)}. "
                "Use --measure class_accuracy."
            )
        accuracy = measure or ACCURACIES[len(formless) > 0]
        if tested.kind == "wug set":
            responses = self._responses(tested.name, tests["lexicon_id"][0], where)
            answers = {run.name: self._answers(run, tested.name, responses) for run in records}
            judge = _wug_measure(measure, response, by, responses, answers, lexicon, seed)
        else:
            from lexdb.experiments.evaluation.measures import Accuracy

            if measure in FITS or response:
                raise LexdbError(f"{tested.name} has no responses. Use {' or '.join(ACCURACIES)}.")
            attested = self._attested(tests, where, by)
            judge = Accuracy(accuracy, self.store, names, attested, lexicon)
        notes = unequal_inputs(records, tests["learned"].to_list(), tests["seed"].to_list())
        configs = [self._configs(run) for run in records]
        return compared(records, configs, judge, tests["test"][0], notes, seed)

    def _shared_test(self, runs: Sequence[Run], test: str | None) -> pl.DataFrame:
        """A row for each run, about the one test whose items they all have."""
        tests = self.select(
            """SELECT run, test, seed, t.lexicon_id, t.lexicon, items, has_forms,
                   l.lexicon || ' (' || left(l.fingerprint, 6) || ')' AS learned,
                   hash(items, if(t.kind = 'wug set', t.lexicon_id::TEXT, t.fingerprint)) AS key
               FROM (SELECT run_id, test, list_sort(list(DISTINCT item)) AS items
                     FROM stored.outcomes WHERE run_id IN (SELECT unnest($ids)) GROUP BY ALL)
               JOIN (SELECT run_id, test, count(form_right) = count(*) AS has_forms
                     FROM stored.tallies GROUP BY ALL) USING (run_id, test)
               JOIN stored.runs r USING (run_id)
               JOIN stored.lexicons l ON l.lexicon_id = r.lexicon_id
               JOIN stored.lexicons t ON t.lexicon_id = coalesce(
                   (SELECT min(lexicon_id) FROM stored.lexicons
                    WHERE lexicon = test AND list_contains(r.test_ids, lexicon_id)), r.lexicon_id)
               ORDER BY list_position($ids, run_id), test""",
            ids=[run.run_id for run in runs],
        )
        if test and test not in tests["test"]:
            raise unknown("test", test, tests["test"])
        asked = (pl.col("test") == test).any().over("key") if test else pl.lit(True)
        shared = tests.filter(pl.n_unique("run").over("key") == len(runs), asked)
        if shared.is_empty():
            had = {run.name: list[str]() for run in runs}
            for row in tests.iter_rows(named=True):
                had[row["run"]].append(f"{row['test']} ({len(row['items'])} of {row['lexicon']})")
            listing = "".join(
                f"\n  {run}: {', '.join(each) or 'no test'}" for run, each in had.items()
            )
            raise LexdbError(
                "These runs were not tested on the same items. Give them the same task and seed, "
                f"on the same import of the data.{listing}"
            )
        if shared["key"].n_unique() > 1:
            choices = ", ".join(shared.unique("key", keep="first")["test"].sort())
            raise LexdbError(f"There are several tests. Choose one with --test: {choices}.")
        return shared.unique("run", keep="first", maintain_order=True)

    def _attested(self, tests: pl.DataFrame, where: str | None, by: str | None) -> pl.DataFrame:
        """The entries of the tested lexemes, each under its lexeme's item."""
        with self.store.reading() as connection:
            id_ = tests["lexicon_id"][0]
            entries = lexicons.rows_where(connection, "entries", id_, "true").sort("item")
            selected = lexicons.rows_where(connection, "entries", id_, where) if where else entries
        items = entries.filter(pl.col("item").is_in(tests["items"][0].implode()))
        items = items.join(selected, on="lexeme", how="semi").select("lexeme", "item")
        if items.is_empty():
            raise LexdbError(f"No tested entry meets the condition {where}")
        group = pl.col(_column(entries, by or "class", tests["lexicon"][0])).cast(pl.String)
        entries = entries.select(
            "lexeme", "base", "base_spelling", "class", "change", form="derived", group=group
        )
        return entries.join(items, on="lexeme", maintain_order="left")


def _column(rows: pl.DataFrame, name: str, owner: str) -> str:
    """A column's own name: as in SQL, case does not matter."""
    names = {column.lower(): column for column in rows.columns}
    if name.strip().lower() not in names:
        raise unknown(f"column of {owner}", name, rows.columns)
    return names[name.strip().lower()]


def _split(
    responses: pl.DataFrame, by: list[str], wug_set: str
) -> list[tuple[dict[str, object], pl.DataFrame]]:
    columns = list(dict.fromkeys(_column(responses, name, wug_set) for name in by))
    if not columns:
        return [({}, responses)]
    if responses.n_unique(columns) > MAX_PARTS:
        raise LexdbError(f"--by {', '.join(by)} makes over {MAX_PARTS:,} parts of {wug_set}.")
    parts = responses.sort(columns, maintain_order=True).group_by(columns, maintain_order=True)
    return [(dict(zip(columns, values, strict=True)), rows) for values, rows in parts]


def _wug_measure(
    measure: str | None,
    response: str | None,
    by: str | None,
    responses: pl.DataFrame,
    answers: dict[str, "Answers"],
    lexicon: Lexicon | None,
    seed: int,
) -> "Measure":
    from lexdb.experiments.evaluation.judgments import Judgments
    from lexdb.experiments.evaluation.measures import Agreement, Fit
    from lexdb.responses import kinds

    first, present = next(iter(answers.values())), kinds(responses)
    if response and response not in present:
        raise unknown(f"response to {first.wug_set}", response, present)
    present = [response] if response else present
    measure = measure or ("pair_agreement" if present == ["rank"] else "within_r")
    usable = (
        [kind for kind in FITS[measure].split() if kind in present] if measure in FITS else present
    )
    if not usable:
        raise LexdbError(f"{measure} does not suit {first.wug_set}, which has {present[0]}s.")
    people = Judgments(responses, usable[0], _column(responses, by or "class", first.wug_set))
    if measure in FITS:
        return Fit(measure, answers, people, lexicon, seed)
    attested = people.favourites if measure == "form_accuracy" else people.favourite_classes
    return Agreement(measure, first.store, {}, attested, lexicon, answers, people)
