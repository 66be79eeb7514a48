"""Replicating the two papers: which runs they need, and what the report reads from those."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.workbench.core import log
from lexdb.workbench.plotting import Plotting
from lexdb.workbench.running import Progress

STUDIES = ("plurals", "diminutives")
REPORT_EFFORT = 30  # for each study, on the scale of Recipe.effort


class Reporting(Plotting):
    """The replication of the papers."""

    def replicate(
        self,
        study: str | None = None,
        *,
        out: str | PathLike[str] = "replication",
        plural_lexicon: str = "nl-plural",
        plural_wugs: str | Sequence[str] = (),
        diminutive_lexicon: str = "nl-diminutive",
        diminutive_wugs: str | Sequence[str] = (),
        seed: int = 1,
        progress: Progress = lambda done, total: None,
    ) -> pl.DataFrame:
        """Run one study or both, write the report into the folder `out`, and return the findings.

        Runs that are in the store are reused.
        """
        from lexdb.experiments.replication import report
        from lexdb.formats.files import writing
        from lexdb.workbench.studies import Diminutives, Plurals, Study

        if study is not None and study not in STUDIES:
            raise unknown("study", study, STUDIES)
        studies: list[Study] = []
        if study != "diminutives":
            studies.append(Plurals(self, plural_lexicon, plural_wugs, seed))
        if study != "plurals":
            studies.append(Diminutives(self, diminutive_lexicon, diminutive_wugs, seed))
        folder = Path(out)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LexdbError(f"Cannot make the folder {out}: {error.strerror}.") from None
        done, total = (
            0,
            sum(r.effort for s in studies for r in s.recipes) + REPORT_EFFORT * len(studies),
        )

        def advance(units: int, of: int) -> None:
            progress(done + recipe.effort * units // of, total)

        before = set(self.runs().filter(status="finished")["run"])
        with _without_notes_of_reuse():
            for each in studies:
                for recipe in each.recipes:
                    each.run(recipe, advance)
                    done += recipe.effort
        names = {name for each in studies for _, name in each.runs}
        log.info("Made %d runs and reused %d.", len(names - before), len(names & before))
        parts: list[report.Study] = []
        for each in studies:
            progress(done + REPORT_EFFORT * len(parts) // 2, total)
            parts.append(each.report())
        progress(total - REPORT_EFFORT * len(parts) // 2, total)
        files = dict(report.contents(parts))
        with writing(*(folder / name for name in files), replace=True) as drafts:
            for draft, content in zip(drafts, files.values(), strict=True):
                draft.write_bytes(content)
        progress(total, total)
        return report.findings(parts)


@contextmanager
def _without_notes_of_reuse() -> Iterator[None]:
    """One line for all of the runs says enough."""

    def wanted(record: logging.LogRecord) -> bool:
        return not record.getMessage().startswith("Reusing")

    log.addFilter(wanted)
    try:
        yield
    finally:
        log.removeFilter(wanted)
