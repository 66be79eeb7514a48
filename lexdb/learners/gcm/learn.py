"""Scoring each change by the summed similarity of the words that undergo it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.errors import LexdbError
from lexdb.learners.declaration import Config
from lexdb.learners.encoder import labels
from lexdb.learners.gcm.similarity import LANES, Aligner
from lexdb.learners.job import OUTPUTS, Job, Result
from lexdb.learners.kernels import kernel
from lexdb.lexicon import Lexicon
from lexdb.phonology.changes import DROP, KEEP, STRETCH, apply

MAX_CANDIDATES = 20
NEGLIGIBLE = 1e-4  # of the best candidate's score
REMOTE = 80  # exp(-80) is near the end of single precision, where arithmetic turns slow

Output = tuple[int, str | None, str | None]
"""A test row, a class and a form."""


class Steps(NamedTuple):
    """How many segments a change needs, and the places of those that it drops."""

    length: int
    drops: tuple[int, ...]


def _steps(change: str) -> Steps | None:
    """None for a change that replaces the whole word."""
    signs = "".join(sign for sign in change if sign in (STRETCH, KEEP, DROP))
    before, stretch, after = signs.partition(STRETCH)
    places = [*enumerate(before), *enumerate(after, -len(after))]
    return Steps(len(places), tuple(at for at, sign in places if sign == DROP)) if stretch else None


def _dropped(steps: Steps | None, word: str) -> str | None:
    if steps is None:
        return word
    return "".join([word[at] for at in steps.drops]) if len(word) >= steps.length else None


@dataclass(frozen=True)
class Exemplars:
    """The training words in sorted order, in groups that speak for the same output."""

    bases: list[str]
    lexemes: NDArray[np.int32]
    groups: NDArray[np.int32]
    outputs: list[tuple[str, str | None]]
    """Each group's change and class, the largest group first."""
    index: dict[Steps | None, dict[str | None, list[int]]]
    """The groups by what their change drops: t to d is no model for a word without that t."""

    def applicable(self, word: str) -> list[int]:
        found = (groups.get(_dropped(steps, word), ()) for steps, groups in self.index.items())
        return [group for groups in found for group in groups]


@lru_cache(maxsize=2)
def _exemplars(train: Lexicon, kind: str) -> Exemplars:
    forms = kind == "transformation"
    entries = train.entries.select("base", "lexeme", labels(train, {"labels": kind}))
    entries = entries.sort("base", maintain_order=True)
    changes = entries["label"] if forms else pl.repeat(STRETCH, len(entries), eager=True)
    steps = {change: _steps(change) for change in changes.unique()}
    dropped = map(_dropped, map(steps.get, changes), entries["base"])
    classes = map(train.change_classes.get, changes) if forms else entries["label"]
    keys = list(zip(changes, dropped, classes, strict=True))
    numbers = {key: group for group, (key, _) in enumerate(Counter(keys).most_common())}
    index: dict[Steps | None, dict[str | None, list[int]]] = defaultdict(dict)
    for (change, segments, _), group in numbers.items():
        index[steps[change]].setdefault(segments, []).append(group)
    groups = np.array([numbers[key] for key in keys], np.int32)
    outputs = [(change, class_) for change, _, class_ in numbers]
    return Exemplars(
        entries["base"].to_list(), entries["lexeme"].to_numpy(), groups, outputs, index
    )


def describe(
    lexicon: Lexicon, tests: Sequence[Lexicon], configs: dict[int, Config]
) -> dict[str, pl.DataFrame]:
    """Refuse, before the run begins, data without the labels or the transcriptions needed."""
    for test in tests:
        if not test.transcribed:
            raise LexdbError(f"gcm compares transcriptions, which {test.name} lacks.")
    for kind in {config["labels"] for config in configs.values()}:
        labels(lexicon, {"labels": kind})
    return {}


def learn(job: Job) -> Result:
    """Align each test word with every exemplar once, and read all the configs off that."""
    shared = next(iter(job.configs.values()))
    forms = shared["labels"] == "transformation"
    exemplars = _exemplars(job.train, shared["labels"])
    aligner = Aligner.of(
        exemplars.bases, job.train.inventory, shared["indel"], shared["substitution"]
    )
    outputs: list[Output] = []
    scores = [np.empty((len(job.configs), 0), np.float32)]
    choices = np.full((len(job.configs), len(job.test)), -1, np.int32)
    with ThreadPoolExecutor(job.threads) as pool:
        answer = partial(_answer, job, exemplars, aligner, forms)
        for block in pool.map(answer, _blocks(job.test)):
            for row, offered, shares in block:
                best = shares.argmax(1) + len(outputs)
                choices[:, row] = np.where(shares.any(1), best, -1)
                outputs += offered
                scores.append(np.where(shares > 0, shares, np.nan))
    return Result(pl.DataFrame(outputs, OUTPUTS, orient="row"), np.hstack(scores), choices, forms)


def _blocks(test: pl.DataFrame) -> Iterator[pl.DataFrame]:
    words = test.select("base", "lexeme").with_row_index("row")
    return words.sort(pl.col("base").str.len_chars(), "row").iter_slices(LANES)


def _answer(
    job: Job, exemplars: Exemplars, aligner: Aligner, forms: bool, block: pl.DataFrame
) -> list[tuple[int, list[Output], NDArray[np.float32]]]:
    """For each word that has candidates: its row, its outputs, and configs by those outputs."""
    words = list(block.iter_rows())
    distances = aligner.distances([base for _, base, _ in words])
    for lane, (_, _, lexeme) in enumerate(words):
        if job.leave_one_out and lexeme is not None:
            distances[exemplars.lexemes == lexeme, lane] = np.inf
    applicable = [sorted(exemplars.applicable(base)) for _, base, _ in words]
    shares = [np.empty((len(job.configs), len(groups)), np.float32) for groups in applicable]
    for at, config in enumerate(job.configs.values()):
        by_group = _shares(distances, exemplars, config)
        for lane, groups in enumerate(applicable):
            shares[lane][at] = by_group[groups, lane]
    answers = []
    for (row, base, _), groups, scores in zip(words, applicable, shares, strict=True):
        _drop_weakest(scores)
        merged: dict[str | None, tuple[Output, NDArray[np.float32]]] = {}
        for at in np.flatnonzero(scores.any(0)).tolist():
            change, class_ = exemplars.outputs[groups[at]]
            form = apply(change, base) if forms else None
            key = form if forms else class_
            output, score = merged.get(key, ((row, class_, form), 0))
            merged[key] = output, score + scores[:, at]
        if merged:
            offered, columns = zip(*merged.values(), strict=True)
            answers.append((row, list(offered), np.array(columns).T))
    return answers


def _drop_weakest(scores: NDArray[np.float32]) -> None:
    """Every exemplar has some say, so without a limit each word has hundreds of candidates."""
    ranks = np.argsort(-scores, stable=True).argsort()
    least = scores.max(1, keepdims=True, initial=0) * NEGLIGIBLE
    scores[(ranks >= MAX_CANDIDATES) | (scores < least)] = 0


def _shares(
    distances: NDArray[np.float32], exemplars: Exemplars, config: Config
) -> NDArray[np.float64]:
    """Groups by lanes: each group's share of the summed similarity."""
    scaled = distances / config["sensitivity"]
    if config["exponent"] != 1:
        scaled **= config["exponent"]
    # Shares are ratios, so similarity can be taken relative to the nearest exemplar's.
    _relative_to_nearest(scaled)
    sums = np.zeros((len(exemplars.outputs), LANES))
    _add_by_group(np.exp(scaled, out=scaled), exemplars.groups, sums)
    shares: NDArray[np.float64] = sums / np.maximum(sums.sum(0), 1)
    return shares


@kernel
def _relative_to_nearest(distances: NDArray[np.float32]) -> None:
    nearest = np.full(LANES, np.inf, np.float32)
    for word in range(len(distances)):
        for lane in range(LANES):
            nearest[lane] = min(nearest[lane], distances[word, lane])
    for word in range(len(distances)):
        for lane in range(LANES):
            closeness = nearest[lane] - distances[word, lane]
            distances[word, lane] = closeness if closeness > -REMOTE else -np.inf


@kernel
def _add_by_group(
    similarities: NDArray[np.float32], groups: NDArray[np.int32], sums: NDArray[np.float64]
) -> None:
    for word, group in enumerate(groups):
        for lane in range(LANES):
            sums[group, lane] += similarities[word, lane]
