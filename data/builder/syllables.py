"""Syllable boundaries for a DISC string."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Phonotactics:
    vowels: str
    checked: str
    """Vowels that take a coda from a cluster, unless the next syllable is stressed."""
    onset: str
    """A regex for the legal onsets."""

    def syllabify(self, sounds: str) -> str:
        """Put one boundary between each two vowels, and the stress mark at a syllable's start.

        `'` may stand anywhere between the stressed vowel and the one before it. `-` marks a known
        boundary and `.` a likely one; both give way if they would leave an illegal onset.
        """
        start, *parts = re.split(f"([{re.escape(self.vowels)}])", sounds)
        vowels, clusters = parts[::2], parts[1::2]
        result = "'" * ("'" in start or len(vowels) == 1) + _bare(start)
        for vowel, cluster in zip(vowels[:-1], clusters, strict=False):
            consonants = _bare(cluster)
            cut = self._boundary(vowel, cluster)
            result += f"{vowel}{consonants[:cut]}-" + "'" * ("'" in cluster) + consonants[cut:]
        return result + vowels[-1] + _bare(clusters[-1])

    def _boundary(self, vowel: str, cluster: str) -> int:
        consonants = _bare(cluster)
        marked = [len(_bare(cluster.rpartition(mark)[0])) for mark in "-." if mark in cluster]
        first = int(vowel in self.checked and len(consonants) > 1 and "'" not in cluster)
        cuts = [*marked, *range(first, len(consonants) + 1)]
        return next(cut for cut in cuts if re.fullmatch(f"({self.onset})?", consonants[cut:]))


def _bare(sounds: str) -> str:
    return re.sub(r"[-.']", "", sounds)
