"""gcm on 1,000 nonce words against the Dutch plurals."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import LEXDB, Row, command


def measure(folder: Path) -> Iterator[Row]:
    name = ("--name", "thousand", "--replace")
    words = ("--count", 1000, "--syllables", "1-4", "--choose", "random", "--learner", "gcm")
    command(LEXDB, "stimuli", "nl-plural", *name, *words, cwd=folder)
    cost = command(LEXDB, "run", "gcm", "nl-plural", *name, "--test", "thousand", cwd=folder)
    yield Row("gcm, 1,000 words against nl-plural", cost.seconds, target="the paper's grid")
