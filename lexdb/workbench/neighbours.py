"""A word's encoding and its nearest exemplars."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl

from lexdb.learners import LEARNERS
from lexdb.words import resolve
from lexdb.workbench.core import Core, log
from lexdb.workbench.predicting import one_config

if TYPE_CHECKING:
    from lexdb.learners.mbl.explanation import Explanation


class Neighbours(Core):
    """A word's encoding and its nearest exemplars."""

    def neighbours(
        self, lexicon: str, word: str, hide: bool = False, **settings: object
    ) -> pl.DataFrame:
        """The entries that vote on a word under `mbl`, nearest first.

        `rank` counts distances, and `vote` is an entry's share of the vote. Each feature has a
        column with its part of the distance. With `hide`, a known word is not in memory.
        """
        return self._explain(lexicon, word, hide, settings).neighbours()

    def encoding(
        self, lexicon: str, word: str, hide: bool = False, **settings: object
    ) -> pl.DataFrame:
        """A word's features under `mbl`, with their values and weights."""
        return self._explain(lexicon, word, hide, settings).encoding()

    def _explain(
        self, lexicon: str, word: str, hide: bool, settings: Mapping[str, object]
    ) -> "Explanation":
        known = self.lexicon(lexicon)
        asked = resolve(known, [word])
        config = one_config(LEARNERS["mbl"], known, settings)
        base = known.inventory.unpack(asked["base"][0])
        if len(asked) > 1:
            log.info("%s names %d words. This is the first, /%s/.", word, len(asked), base)
        elif asked["guessed"][0]:
            log.info("/%s/ is a guess. To override it, give WORD=/TRANSCRIPTION/.", base)
        from lexdb.learners.mbl.explanation import Explanation

        return Explanation(known, asked.head(1).drop("word"), config, hide)
