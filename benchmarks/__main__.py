"""Times lexdb and its peers, and prints Markdown: `python -m benchmarks [PART...]`."""

import compileall
import os
import sys
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import lexdb
import lexdb.cli
import lexdb.tui
from benchmarks.timing import LEXDB, Row, command

PARTS = (
    "timbl",
    "java_learner",
    "j48",
    "start_up",
    "spelling",
    "gcm",
    "maxent",
    "ndl",
    "am",
    "atp",
    "replicating",
    "importing",
    "participants",
    "screens",
    "sizes",
)
SLOW = "java_learner_large"  # only when named
COMPILED = ("mbl", "c45", "gcm", "maxent", "ndl")
HEADER = ["Work", "lexdb", "Peer", "Ratio", "Target", "Note"]


def _seconds(seconds: float | None) -> str:
    if not seconds:
        return ""
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:,.{(seconds < 100) * 1}f} s"


def _cells(row: Row) -> list[str]:
    ratio = ""
    if row.peer_seconds:
        faster = row.peer_seconds / row.seconds
        ratio = f"{faster:,.1f}× faster" if faster > 1.05 else f"{1 / faster:.1f}× as long"
    peer = f"{row.peer}: {_seconds(row.peer_seconds)}" if row.peer else ""
    return [row.work, _seconds(row.seconds), peer, ratio, row.target, row.note]


def _table(part: str, folder: Path) -> Sequence[Sequence[str]]:
    for learner in COMPILED:  # compiling happens once, and is not what is timed
        command(
            LEXDB,
            "predict",
            "nl-diminutive",
            "blem",
            f"--learner={learner}",
            "--db=warm",
            cwd=folder,
        )
    module = import_module(f"benchmarks.{part.removesuffix('_large')}")
    if hasattr(module, "table"):
        return list(module.table(folder))
    rows = (module.measure_large if part == SLOW else module.measure)(folder)
    return [HEADER, *map(_cells, rows)]


def main(parts: Sequence[str]) -> None:
    if unknown := set(parts) - {*PARTS, SLOW}:
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join((*PARTS, SLOW))}.")
    for package in (lexdb, lexdb.cli, lexdb.tui):  # as installing does, unless it is editable
        compileall.compile_dir(package.__path__[0], quiet=1)
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            header, *rows = _table(part, Path(folder))
        print(f"\n{part}, on {os.cpu_count()} cores:\n")
        for cells in (header, ["---"] * len(header), *rows):
            print(f"| {' | '.join(cells)} |", flush=True)


main(sys.argv[1:])
