"""The two Dutch lexicons: pairs joined with their sounds, and compounds split at their heads."""

import re
from collections.abc import Iterator

from . import nl_pairs, sources
from .nl_forms import V, diminutive_sound, diminutives, plural_class, plural_sound
from .nl_sounds import transcribe

# Words that are nearly always affixes when they start or end a longer word.
PREFIXES = "be ge ver ont her er te de re pro con com per pre sub dis des ex"
SUFFIXES = (
    "ster ling schap heid dom aar aard erd ier eur ist ant ent aat iet ine ette age rij nis sel "
    "tor ter der ger ken ben ton ion ring ding ting ping ning ming king ging zing sing ving ratie "
    "natie tief teur trice tuur ment isme loog gram graaf"
)


def lexicons() -> dict[str, list[dict[str, str]]]:
    plurals = nl_pairs.plurals()
    small = nl_pairs.diminutive_forms(plurals)
    nouns = Nouns(plurals, small)
    plural_rows = [
        nouns.row(base, form, plural_class(base, form), plural_sound(base, form, sound))
        for base in sorted(plurals)
        if (sound := transcribe(base))
        for form in plurals[base]
    ]
    diminutive_rows = [
        nouns.row(base, form, diminutives(base)[form], diminutive_sound(base, form, sound))
        for base in sorted(small)
        if (sound := nouns.sound(base))
        for form in small[base]
    ]
    return {
        "nl-plural": [row for row in plural_rows if row],
        "nl-diminutive": [row for row in diminutive_rows if row],
    }


class Nouns:
    def __init__(self, *inflections: dict[str, list[str]]) -> None:
        self.forms: dict[str, set[str]] = {}
        for inflection in inflections:
            for base, forms in inflection.items():
                self.forms.setdefault(base, set()).update(forms)

    def row(self, base: str, form: str, label: str | None, sound: str | None) -> dict[str, str]:
        if not (label and sound):
            return {}
        return {
            "base": self.sound(base) or "",
            "derived": sound,
            "base_spelling": base,
            "derived_spelling": form,
            "class": label,
            "frequency": str(sources.frequency(form, "nl")),
            "head": self.head(base),
            "transcription": "dictionary" if transcribe(base) else "compound",
        }

    def sound(self, noun: str) -> str | None:
        """The noun's own entry, or its two parts' entries with the stress on the first."""
        if own := transcribe(noun):
            return own
        for first, head in self._splits(noun):
            if (start := _first_part(first)) and (end := transcribe(head)):
                return start + "-" + end.replace("'", "")
        return None

    def head(self, noun: str) -> str:
        """The last noun inside a compound, however deeply nested, or else the noun itself."""
        if noun in (corrected := sources.corrections("nl", "head")):
            return corrected[noun]
        sound = self.sound(noun)
        for first, head in self._splits(noun):
            own = self.sound(head)
            if not (sound and own):
                continue
            # The head must be heard as well as seen, and a short part is believed only with
            # compound stress: kanton is not kan + ton.
            ending = sound.split("-")[-own.count("-") - 1 :]
            plausible = "'" not in "".join(ending) or min(len(first), len(head)) > 3
            if plausible and _stressed_vowel(own, own.split("-")) == _stressed_vowel(own, ending):
                return self.head(head)
        return noun

    def _splits(self, noun: str) -> Iterator[tuple[str, str]]:
        """Splits into a word and a noun that inflects like the whole, longest head first."""
        for place in sources.hyphenation(noun):
            first, head = noun[:place], noun[place:]
            if (
                first not in PREFIXES.split()
                and head not in SUFFIXES.split()
                and (len(head) > 2 or head == "ei")
                and any(first + form in self.forms[noun] for form in self.forms.get(head, ()))
                and any(stem in sources.dutch_words() for stem, _ in _stems(first))
            ):
                yield first, head


def _stems(first: str) -> list[tuple[str, str]]:
    """The words that a compound's first part may be, each with its linking letters."""
    links = [link for link in ("", "s", "en", "e", "n") if first.endswith(link)]
    stems = [(first.removesuffix(link), link) for link in links]
    return [(stem, link) for stem, link in stems if len(stem) > 2 or not link]


def _first_part(first: str) -> str | None:
    for stem, link in _stems(first):
        if sound := transcribe(stem):
            if link in ("", "s"):
                return re.sub("(?<=@)n$", "", sound) if not link else sound.rstrip("s") + "s"
            return plural_sound(stem, stem + "en", sound)
    return None


def _stressed_vowel(head: str, syllables: list[str]) -> list[str]:
    """The vowel of the syllable that is stressed when the head stands alone."""
    place = head.partition("'")[0].count("-")
    return re.findall(V, "".join(syllables[place : place + 1]))
