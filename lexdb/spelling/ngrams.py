"""A joint n-gram model, which finds the likeliest output for a string of input symbols.

A token is a symbol with what it stands for, such as a letter with its sounds. Nothing is counted
in advance: a history's counts are taken from the text when first needed, so one guess costs little
more than reading the lexicon.
"""

from collections import defaultdict
from functools import lru_cache
from heapq import nlargest

import numpy as np

from lexdb.spelling.alignment import Floats, Ints

ORDER = 6  # tokens of history
BEAM = 6
DISCOUNT = 0.85

Path = tuple[int, ...]
Beam = list[tuple[float, Path, str]]  # log probability, tokens and output


class Ngrams:
    """The log probability of a token, given those that follow it in the text."""

    def __init__(self, text: Ints, size: int) -> None:
        self._text, self._size = text, size
        self._before = lru_cache(maxsize=4096)(self._estimate)

    def score(self, token: int, following: Path) -> float:
        return self._before(following[:ORDER])[1].item(token)

    def _estimate(self, history: Path) -> tuple[Ints, Floats]:
        """The places before a history, and each token's score there, smoothed as Kneser-Ney."""
        text, size = self._text, self._size
        if history:
            places, shorter = self._before(history[:-1])
            places = places[text.take(places + len(history), mode="clip") == history[-1]]
        else:
            places, shorter = np.arange(len(text) - 1), np.full(size, -np.log(size))
        if not len(places):
            return places, shorter
        found = text[places]
        if len(history) < ORDER and history[-1:] != (0,):
            # Contexts are counted, not words, so a loan with many compounds counts once.
            further = text.take(places + len(history) + 1, mode="clip")
            found = np.unique(further * size + found) % size
        counts = np.bincount(found, minlength=size)
        discounts = DISCOUNT * (counts > 0)
        return places, np.log((counts - discounts + discounts.sum() * np.exp(shorter)) / len(found))


class JointModel:
    """`text` is words in a row, as indexes of `tokens`, with token 0 before and after each."""

    def __init__(self, text: Ints, tokens: list[tuple[str, str]]) -> None:
        self._score = Ngrams(text, len(tokens)).score
        self.outputs: dict[str, dict[int, str]] = {}
        for token, (symbol, output) in enumerate(tokens[1:], 1):
            self.outputs.setdefault(symbol, {})[token] = output

    def best(self, word: str, mark: str = "") -> str:
        """The likeliest output, with `mark` exactly once if it can. Unknown symbols are copied."""
        finished = self._search(word, mark)
        return max((score + self._score(0, path), output) for score, path, output in finished)[1]

    def _search(self, word: str, mark: str) -> Beam:
        """A few good outputs, found from the end of the word, where inflection looks."""
        beams: dict[int, Beam] = {0: [(0.0, (0,), "")]}  # by the number of marks so far
        for symbol in reversed(word):
            grown: dict[int, Beam] = defaultdict(list)
            for token, output in self.outputs.get(symbol, {0: symbol}).items():
                more = output.count(mark) if mark else 0
                for marks, beam in beams.items():
                    grown[marks + more] += [
                        (score + self._score(token, path), (token, *path), output + rest)
                        for score, path, rest in beam
                    ]
            kept = grown.keys() & {0, 1} or {min(grown)}
            beams = {marks: nlargest(BEAM, grown[marks]) for marks in kept}
        return beams[max(beams)]
