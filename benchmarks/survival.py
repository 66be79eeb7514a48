"""Kills a run at random moments and resumes it: `python -m benchmarks.survival [KILLS]`."""

import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import lexdb
from benchmarks.timing import LEXDB

SWEEP = "mbl nl-diminutive --folds 10 --syllables 1,2,3 --metric overlap,mvdm --k 1,3,5,7"
DIGEST = """SELECT count(*), bit_xor(hash(p)) FROM predictions p
            UNION ALL SELECT count(*), bit_xor(hash(c)) FROM candidates c
            UNION ALL SELECT count(*), bit_xor(hash(s)) FROM scores s"""


def survives(folder: Path, kills: int, sweep: str = SWEEP, seed: int = 0) -> bool:
    """Whether every interrupted run ends with an unbroken run's results.

    A run is killed again and again until it finishes. Then the next starts, on a new store.
    """

    def start(store: int) -> subprocess.Popen[bytes]:
        arguments = [LEXDB, "run", *sweep.split(), "--db", str(folder / f"{store}.duckdb")]
        return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    start(0).wait()  # compiles, if that is still to do
    (folder / "0.duckdb").unlink()
    started = time.monotonic()
    start(0).wait()
    duration, draw, store = time.monotonic() - started, random.Random(seed), 1
    while kills:
        process = start(store)
        try:
            if process.wait(draw.uniform(0.1, 0.9) * duration):
                return False
            store += 1
        except subprocess.TimeoutExpired:
            process.send_signal(draw.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]))
            process.wait()
            kills -= 1
    start(store).wait()
    digests = [lexdb.open(folder / f"{n}.duckdb").sql(DIGEST).rows() for n in range(store + 1)]
    return digests[0][0][0] > 0 and all(digest == digests[0] for digest in digests)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        same = survives(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 50)
    print("Every resumed run equals the unbroken one." if same else "A resumed run differs.")
    sys.exit(not same)
