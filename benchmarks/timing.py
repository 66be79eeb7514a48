"""What the benchmarks share. Each module has `measure(folder)`, which yields `Row`s."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

LEXDB = str(Path(sys.executable).with_name("lexdb"))


@dataclass(frozen=True)
class Row:
    """One piece of work, with the time that a peer took for the same work in the same run."""

    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: str = ""
    note: str = ""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def command(*arguments: object, cwd: Path) -> Cost:
    """Time a whole command. lexdb's store is `lexdb.duckdb` in `cwd`, unless --db names another."""
    environment = {name: value for name, value in os.environ.items() if name != "LEXDB_DB"}
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, arguments)),
            cwd=cwd,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = status
        if status:
            errors.seek(0)
            raise RuntimeError(f"{arguments} failed: {errors.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The median wall time of a call, after one call to warm up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])
