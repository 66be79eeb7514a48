"""Replicating the two papers: which runs they need, and what the report reads from those."""

from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from os import PathLike
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.workbench.plotting import Plotting
from lexdb.workbench.rules import Rules
from lexdb.workbench.running import Progress

if TYPE_CHECKING:
    from lexdb.experiments.replication.report import Chapter
    from lexdb.workbench.studies import Study

STUDIES = ("plurals", "diminutives")


class Reporting(Plotting, Rules):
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
        from lexdb.workbench.studies import Diminutives, Plurals

        if study is not None and study not in STUDIES:
            raise unknown("study", study, STUDIES)
        unused = {"plurals": diminutive_wugs, "diminutives": plural_wugs}
        if study and unused[study]:
            raise LexdbError(f"Those wug sets are for the other study, and not for {study}.")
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
        parts = _side_by_side(studies, progress)
        files = report.contents(parts)
        with writing(*(folder / name for name in files), replace=True) as drafts:
            for draft, content in zip(drafts, files.values(), strict=True):
                draft.write_bytes(content)
        return report.findings(parts)


def _side_by_side(studies: Sequence["Study"], progress: Progress) -> list["Chapter"]:
    """The diminutives spend their time in Python, so they fit beside the grid's kernels."""
    stop = Event()

    def check() -> None:
        if stop.is_set():
            raise CancelledError

    with ThreadPoolExecutor(len(studies)) as pool:
        futures = [pool.submit(study.replicate, check) for study in studies]
        pending = set(futures)
        try:
            while pending:
                finished, pending = wait(pending, 0.1, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                progress(sum(s.done for s in studies), sum(s.effort for s in studies))
        finally:
            stop.set()
    return [future.result() for future in futures]
