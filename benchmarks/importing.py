"""Importing 40,000 and 400,000 rows, each into a new store."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.lexicons import compound_file
from benchmarks.timing import LEXDB, Cost, Row, command

SMALL, LARGE = 40_000, 400_000


def _import(folder: Path, size: int) -> Cost:
    path = compound_file(folder, f"import-{size}", size)
    return command(LEXDB, "import", path, "--db", path.with_suffix(".duckdb"), cwd=folder)


def measure(folder: Path) -> Iterator[Row]:
    small, large = _import(folder, SMALL), _import(folder, LARGE)
    yield Row(f"Import {SMALL:,} rows", small.seconds, note=f"{small.megabytes:.0f} MB")
    yield Row(
        f"Import {LARGE:,} rows",
        large.seconds,
        target=f"under 1 GB, and at most 12 times as long as {SMALL:,}",
        note=f"{large.megabytes:.0f} MB, {large.seconds / small.seconds:.1f} times as long",
    )
