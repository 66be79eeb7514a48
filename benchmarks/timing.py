"""What the benchmarks share. Each module has `measure(folder)`, which yields `Row`s."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

LEXDB = str(Path(sys.executable).with_name("lexdb"))
# A process's peak memory counts its parent's, so a small process starts and times each command.
LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(process.pid, 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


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
    launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, arguments)]
    ran = subprocess.run(launch, cwd=cwd, env=environment, capture_output=True, text=True)
    if ran.returncode:
        raise RuntimeError(f"{arguments} failed: {ran.stderr}")
    return Cost(*map(float, ran.stdout.split()))


def median_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The median wall time of a call, after one call to warm up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])
