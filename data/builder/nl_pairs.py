"""Dutch spelling pairs. Both words of every pair are in OpenTaal's word list."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from . import sources
from .nl_forms import diminutives, plural_class

Pair = tuple[str, str]


@cache
def lemmas(part_of_speech: str) -> frozenset[str]:
    return frozenset(sources.lemma_table("index")[part_of_speech])


def plurals() -> dict[str, list[str]]:
    """Each noun's plurals, the preferred one first."""
    nouns = lemmas("noun") - lemmas("adj") - lemmas("verb")
    support = _support("Z[a-jux]", nouns, plural_class)
    # An irregular shape is evidence in itself.
    support.update([pair for pair in support if plural_class(*pair) == "other"])
    result = {}
    for base, (first, *others) in _ranked(support).items():
        if not re.search("[^n]je$", base):  # a diminutive, unlike kastanje
            # With one source, a second regular plural is mostly a genitive or a verb.
            kept = [form for form in others if support[base, form] > 1 or base.endswith("e")]
            result[base] = [first, *kept]
    return _corrected(result, "plural")


def diminutive_forms(nouns: Iterable[str]) -> dict[str, list[str]]:
    """Each noun's diminutives, the preferred one first."""
    support = _support("Y[a-g]", lemmas("noun"), lambda base, form: diminutives(base).get(form))
    known = {form for _, form in support}
    bases = defaultdict(list)
    for base in nouns:
        for form, suffix in diminutives(base).items():
            # After a sonorant or a vowel, -je makes another word: bonje, poelje.
            other_word = suffix == "je" and re.search("([aeiouylmnrwj]|ng)$", base)
            if form in sources.dutch_words() and form not in known and not other_word:
                bases[form].append(base)
    support.update((found[0], form) for form, found in bases.items() if len(found) == 1)
    return _corrected(_ranked(support), "diminutive")


def _support(
    flags: str, nouns: frozenset[str], shape: Callable[[str, str], str | None]
) -> Counter[Pair]:
    """The number of sources, of the hunspell flags and the lemma tables, that give each pair."""
    table = {(base, form) for form, base in sources.lemma_table("lookup").items() if base in nouns}
    table |= {
        (b, form) for form, bases in sources.lemma_table("exc")["noun"].items() for b in bases
    }
    pairs = [*set(sources.flagged_forms(flags)), *table]
    words = sources.dutch_words()
    return Counter(p for p in pairs if words.issuperset(p) and "'" not in p[0] and shape(*p))


def _ranked(support: Counter[Pair]) -> dict[str, list[str]]:
    """Give each form to its best supported base (haken is from haak), and order a base's forms."""

    def rank(pair: Pair) -> tuple[int, list[int], Pair]:
        return -support[pair], [-sources.frequency(word, "nl") for word in reversed(pair)], pair

    owners: dict[str, str] = {}
    forms = defaultdict(list)
    for base, form in sorted(support, key=rank):
        if owners.setdefault(form, base) == base or support[base, form] > 1:
            forms[base].append(form)
    return forms


def _corrected(forms: dict[str, list[str]], field: str) -> dict[str, list[str]]:
    reviewed = {base: value.split() for base, value in sources.corrections("nl", field).items()}
    if (
        unattested := {form for value in reviewed.values() for form in value}
        - sources.dutch_words()
    ):
        raise ValueError(f"Corrections not in the word list: {sorted(unattested)}")
    return forms | reviewed
