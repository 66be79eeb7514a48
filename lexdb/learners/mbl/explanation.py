"""What lies behind one word's prediction: its features' weights, and who votes."""

import numpy as np
import polars as pl

from lexdb.errors import Remedy, note
from lexdb.learners.encoder import encode, features
from lexdb.learners.mbl import DECAYS
from lexdb.learners.mbl.labelled import Labelled
from lexdb.learners.mbl.memory import Items, Memory
from lexdb.learners.mbl.space import shift
from lexdb.learners.mbl.voting import factor, reach
from lexdb.learners.mbl.weights import EPSILON, Floats, Integers, differences, metric_of, weigh
from lexdb.learners.model import Explanation
from lexdb.learners.settings import Config

LABEL_KEYS = {
    "change": "In a label, … stays, a→b replaces, ≡ doubles. Only changes that apply get votes.",
    "transformation": "In a label, … is the stem, · keeps a segment, × drops one, and the rest is "
    "added.",
}


class OpenSearch:
    """The search for one item, done slowly and in the open."""

    def __init__(self, train: Labelled, word: pl.DataFrame, config: Config) -> None:
        self.lexicon, self.word, self.config = train.lexicon, word, config
        self.metric, self.hidden = metric_of(config), word["lexeme"].item()
        self.memory = Memory(train, features(self.lexicon, config), Items(train, word))
        self.exemplars, self.counts, self.query = self.memory.space(config["merging"])
        shift(self.exemplars, self.counts, self.query, 0, -1)
        self.weights = weigh(self.counts, self.metric.weighting)
        self.word_order = np.argsort(self.memory.positions)

    def encoding(self) -> pl.DataFrame:
        """The word's features, with their values and weights."""
        values = encode(self.lexicon, self.config, self.word)
        weights = self.weights[self.word_order]
        return pl.DataFrame({"feature": values.columns, "value": values.row(0), "weight": weights})

    def explanation(self) -> Explanation:
        rows, notes = self.neighbours(), []
        if self.config["labels"] in LABEL_KEYS:
            notes.append(note(LABEL_KEYS[self.config["labels"]]))
        if self.hidden is None and rows["distance"].min() == 0:
            own = "A known word is its own neighbour, at distance 0."
            notes.append(note(own, Remedy("To leave it out", hide=True)))
        parts = rows.columns[-len(self.weights) :]
        largest = pl.max_horizontal(parts)
        names = [pl.when(pl.col(part) == largest, largest > 0).then(pl.lit(part)) for part in parts]
        word = "spelling" if rows["spelling"].count() else "base"
        shown = ("rank", word, "derived", "class", "vote", "distance", "label")
        return Explanation(rows, rows.select(*shown, differs_most=pl.coalesce(names)), tuple(notes))

    def neighbours(self) -> pl.DataFrame:
        """The entries that vote, nearest first, with each feature's part of their distance."""
        entries = self._entries()
        types = self.memory.entry_type[entries]
        vectors = np.searchsorted(self.exemplars.first_type, types, "right") - 1
        parts = self._parts()[self.exemplars.vectors[vectors]]
        distances = parts[:, self.exemplars.sum_order].cumsum(axis=1)[:, -1]
        labels = self.exemplars.type_label[types]
        counts = self.memory.train.entry_votes[entries]
        shells, votes = self._votes(distances, labels, counts, vectors == self.query.match[0])
        votes *= self._applying()[labels]
        voters = np.flatnonzero(shells >= 0)
        rows, unpacked = self.lexicon.entries[entries[voters]], self.lexicon.inventory.unpacked
        described = rows.select(
            pl.Series("rank", shells[voters] + 1),
            pl.Series("distance", distances[voters]),
            "item",
            pl.col("base_spelling").alias("spelling"),
            unpacked(pl.col("base", "derived")),
            "class",
            self.memory.train.label_texts.gather(labels[voters]),
            pl.Series("vote", votes[voters] / (votes.sum() or 1)),
        )
        for at in self.word_order:
            name = self.memory.features[at].name
            column = pl.Series(f"{name}_part" if name in described else name, parts[voters, at])
            described = described.with_columns(column)
        return described.sort("rank", "item")

    def _applying(self) -> np.ndarray:
        """For each label, whether the word can take it."""
        train = self.memory.train
        if train.kind.kind != "change":
            return np.ones(len(train.labels), bool)
        return train.labels.is_in(train.kind.offers(self.word)["label"].implode()).to_numpy()

    def _entries(self) -> Integers:
        """Those in memory. Of merged ones, the first stands for all."""
        entries = np.flatnonzero(self.lexicon.entries["lexeme"].ne_missing(self.hidden))
        if self.config["merging"]:
            return entries[np.unique(self.memory.entry_type[entries], return_index=True)[1]]
        return entries

    def _parts(self) -> Floats:
        """The weighted distance from the word's own value to every value of every feature."""
        return np.concatenate(
            [
                differences(self.counts, feature, value, self.metric) * self.weights[feature]
                for feature, value in enumerate(self.query.vectors[0].tolist())
            ]
        )

    def _votes(
        self, distances: Floats, labels: Integers, counts: Floats, exact: np.ndarray
    ) -> tuple[Integers, Floats]:
        """Each exemplar's shell, or -1 if it has no say, and its vote."""
        k, decay = self.config["k"], DECAYS.index(self.config["decay"])
        shape = self.config["decay_rate"], self.config["decay_power"]
        nearest, beyond = [], distances
        for _ in range(k + 2):
            nearest.append(beyond.min(initial=np.inf))
            beyond = beyond[beyond - nearest[-1] >= EPSILON]
        shells = np.searchsorted(nearest, distances, "right") - 1
        if k == 1 and exact.any():
            shells[(shells == 0) & ~exact] = -1
        attempts = []
        for width in (k, k + 1):
            voting = np.where(shells < width, shells, -1)
            farthest = reach(np.array(nearest), np.isfinite(nearest).sum(), width, decay)
            factors = [factor(d, nearest[0], farthest, decay, *shape) for d in nearest]
            attempts.append((voting, np.where(voting >= 0, np.array(factors)[voting] * counts, 0)))
            tally = np.zeros((width + 1, labels.max(initial=0) + 1))
            np.add.at(tally, (voting, labels), counts)
            totals = sum(tally[at] * factors[at] for at in range(voting.max(initial=0) + 1))
            if np.count_nonzero(np.max(totals) - totals < EPSILON) == 1:
                return attempts[-1]
        return attempts[0]
