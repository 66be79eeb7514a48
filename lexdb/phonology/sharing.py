"""Giving each pair, of its possible analyses, the change that its lexicon shares most."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from zlib import crc32

from lexdb.phonology.alignment import SiteFinder, site_shares
from lexdb.phonology.anchoring import anchored
from lexdb.phonology.changes import STRETCH, Change, Pair, Site, first_fitting, suffixing
from lexdb.phonology.doubling import with_copies
from lexdb.phonology.inventory import Inventory

SAMPLED_PER_BALANCE, MOST_SAMPLED = 12, 3000  # pairs that are aligned to learn the usual sites
ROUNDS = 2  # of aligning those and counting their sites, before they are aligned for good
MOST_PASSES, MOST_TRIED = 4, 64  # over the pairs of one balance, and changes for each
SPLITTING = 0.1  # of a site's opening cost, in the search for changes that more pairs share
FIRST_CHOICE, OTHER_CHOICE = 5, 3  # a pair's votes for its cheapest change, and for any that fits
ABSORBING, FEWEST_ABSORBING = 0.9, 10  # the share and number of unchanged words that show a rule


def shared_changes(pairs: Sequence[Pair], inventory: Inventory) -> list[str]:
    """The text of each pair's change. Of its possible analyses, it gets the one most shared."""
    texts: list[str] = []
    groups: dict[int, list[int]] = defaultdict(list)
    plain = cache(lambda suffix: (suffixing(suffix), balance("", suffix)))
    for row, (base, form) in enumerate(pairs):
        if form.startswith(base):
            text, key = plain(form[len(base) :])
        else:
            text, key = "", balance(base, form)
        texts.append(text)
        groups[key].append(row)
    suffixes = [(Change.parse(text), count) for text, count in Counter(texts).items() if text]
    unsettled = [rows for rows in groups.values() if not all(texts[row] for row in rows)]
    others = [sorted(pairs[row] for row in rows if not texts[row]) for rows in unsettled]
    finder = _informed_finder(others, suffixes, len(pairs), inventory)
    splitter = SiteFinder(inventory, {}, SPLITTING)
    for rows, unaligned in zip(unsettled, others, strict=True):
        support = Counter([texts[row] for row in rows if texts[row]] * FIRST_CHOICE)
        support.update(_proposed(unaligned, finder, splitter))
        changes = _settled(Counter(pairs[row] for row in rows), support, finder)
        for row in rows:
            texts[row] = changes[pairs[row]]
    if joined := anchored(_members(pairs, texts), inventory.vowels):
        texts = list(map(joined.get, pairs, texts))
    if copying := with_copies(_members(pairs, texts), inventory):
        texts = list(map(copying.get, pairs, texts))
    return _with_absorbed_suffix(pairs, texts)


def _members(pairs: Sequence[Pair], texts: Sequence[str]) -> dict[str, list[Pair]]:
    members = defaultdict(list)
    for pair, text in zip(pairs, texts, strict=True):
        members[text].append(pair)
    return members


def _with_absorbed_suffix(pairs: Sequence[Pair], texts: list[str]) -> list[str]:
    """Where words stay the same only if they end in the usual suffix, their change says so.

    Dutch adds a schwa, unless the noun has one. That is `…@→@`, and no model for other nouns.
    """
    counts = ranked(Counter(texts))
    usual = Change.parse(next(iter(counts), STRETCH))
    suffix = usual.end.inserted
    if not suffix or usual.text != suffixing(suffix) or counts.get(STRETCH, 0) < FEWEST_ABSORBING:
        return texts
    rows = [row for row, text in enumerate(texts) if text == STRETCH]
    absorbing = [row for row in rows if pairs[row][0].endswith(suffix)]
    if len(absorbing) >= ABSORBING * len(rows):
        for row in absorbing:
            texts[row] = Change((Site("end", suffix, suffix),)).text
    return texts


def _informed_finder(
    groups: list[list[Pair]], suffixes: list[tuple[Change, int]], total: int, inventory: Inventory
) -> SiteFinder:
    """A finder that knows the usual sites. It starts from plain suffixes, which are certain."""
    sample = [
        (pair, len(group) / len(chosen))
        for group in sorted(groups, key=lambda group: (-len(group), group[0]))
        for chosen in [_spread(group)]
        for pair in chosen
    ][:MOST_SAMPLED]
    finder = SiteFinder(inventory, site_shares(suffixes, total))
    for _ in range(ROUNDS):
        aligned = [(finder.change(*pair), weight) for pair, weight in sample]
        finder = SiteFinder(inventory, site_shares([*suffixes, *aligned], total))
    return finder


def _proposed(pairs: list[Pair], finder: SiteFinder, splitter: SiteFinder) -> dict[str, int]:
    """Changes for pairs with one balance, each with its support among them.

    Blaam and kraal would each have their own ending replaced. But one change with smaller sites
    fits both, and so gets more support than either.
    """
    sample = _spread(pairs)
    cheapest = [finder.change(*pair) for pair in sample]
    chosen = Counter(cheapest)
    finer = [splitter.change(*pair) for pair in sample] if len(chosen) > 1 else []
    support = {}
    for change in {*chosen, *finer}:
        fitting = sum(change.fits(*pair) for pair in sample)
        votes = FIRST_CHOICE * chosen[change] + OTHER_CHOICE * (fitting - chosen[change])
        support[change.text] = votes * len(pairs) // len(sample)
    return support


def _settled(pairs: Counter[Pair], counts: Counter[str], finder: SiteFinder) -> dict[Pair, str]:
    """The changes of pairs with one balance: each ends up with the commonest that fits it."""
    for _ in range(MOST_PASSES):
        known = [Change.parse(text) for text in ranked(counts)]
        changes, counts = {}, Counter()
        for pair in sorted(pairs):
            if not (change := first_fitting(known[:MOST_TRIED], *pair)):
                known.append(change := finder.change(*pair))
            changes[pair] = change.text
            counts[change.text] += pairs[pair]
        if [change.text for change in known if change.text in counts] == list(ranked(counts)):
            break
    return changes


def _spread(pairs: list[Pair]) -> list[Pair]:
    return pairs[:: (len(pairs) - 1) // SAMPLED_PER_BALANCE + 1]


def ranked(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda each: (-each[1], len(each[0]), each[0])))


def balance(base: str, form: str) -> int:
    """A number for what a pair gains and loses, in any order, which its change alone decides.

    Hand to hände and arm to ärme both come to ä + e - a, with an arbitrary number for each segment.
    Only pairs with one balance can share a change, so no others need to be compared.
    """
    return sum(map(_number, form)) - sum(map(_number, base))


@cache
def _number(segment: str) -> int:
    return crc32(segment.encode()) ** 2
