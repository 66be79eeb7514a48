"""Rules with several sites, columns and counts, against slow definitions of each step."""

import itertools
import math
import random
import re
from collections import defaultdict
from os.path import commonprefix
from typing import NamedTuple

import polars as pl
import pytest

from lexdb.learners.confidence import student
from lexdb.learners.counting import entry_counts
from lexdb.learners.mgl import LEARNER, generalization
from lexdb.learners.mgl.analysis import INNER, SeveralSites
from lexdb.learners.mgl.sides import EDGE, SYLLABLES, UNSEEN_EDGE
from lexdb.learners.sweep import Job
from lexdb.lexicon import Lexicon, complete
from lexdb.phonology.changes import Change
from lexdb.phonology.column_conditions import split_conditions
from lexdb.phonology.patterns import compile_pattern, compile_rule
from tests.learners.mgl.toy import CODES, INVENTORY, hull

VOWELS = INVENTORY.vowels
LANGUAGES = {
    "umlaut": [lambda w: w + "t", lambda w: re.sub("a(?=[^a]*$)", "_", w) + "X", lambda w: w],
    "circumfix": [
        lambda w: "#a" + w + "t",
        lambda w: "#a" + w,
        lambda w: w + "t",
        lambda w: w[:2] + "#a" + w[2:] + "t",
    ],
    "infix": [lambda w: re.sub("(?=[a_])", "_X", w, count=1), lambda w: "X" + w],
    "template": [lambda w: w[0] + "a" + w[1:3] + "_" + w[3:], lambda w: w[0] + "a" + w[1:] + "t"],
    "harmony": [lambda w: w + "t" + re.findall("[a_]", w)[-1] + "X"] * 3 + [lambda w: w + "t"],
}


def invented(language, count, seed=1):
    draw, rows = random.Random(seed), []
    for _ in range(count):
        segments = draw.choices(CODES, k=draw.randint(3, 5))
        segments.insert(draw.randint(1, 3), draw.choice(VOWELS))
        base, edits = "".join(segments), LANGUAGES[language]
        gender = draw.choice(["m", "f g"])
        edit = draw.choice(edits) if draw.random() < 0.4 else edits[len(gender) % len(edits)]
        rows.append((base, edit(base), draw.random() * 4, gender, str(draw.randint(1, 9))))
    frame = pl.DataFrame(rows, ["base", "derived", "frequency", "gender", "age"], orient="row")
    return Lexicon("toy", INVENTORY, complete(frame, INVENTORY))


def learn(lexicon, items, **settings):
    [config] = LEARNER.configs(settings)
    model = LEARNER.model(lexicon, config)
    result = model.sweep(Job(items, {1: config}))
    return model, result, result.tables["rules"].join(result.tables["rule_scores"], on="rule")


class Side(NamedTuple):
    literal: str
    members: str | None
    rest: int | str | None
    """How many vowels are left, or EDGE, or anything."""


def vowels_in(text):
    return sum(each in VOWELS for each in text)


def common(sides, counting, with_class):
    """What some words' sides have in common."""
    literal = commonprefix(list(sides))  # noqa: RUF071
    if literal.endswith(EDGE):
        return Side(literal[:-1], None, EDGE)
    literal = literal.removesuffix(UNSEEN_EDGE)
    rests = [side[len(literal) :] for side in sides]
    members = None
    if with_class and all(len(rest) > 1 for rest in rests):
        members = hull([rest[0] for rest in rests])
    if members:
        rests = [rest[1:] for rest in rests]
        if set(rests) == {EDGE}:
            return Side(literal, members, EDGE)
    [count, *others] = {vowels_in(rest) for rest in rests}
    return Side(literal, members, count if counting and not others and count < 4 else None)


def parsed(side, grammar):
    literal, code, ending = re.fullmatch(
        f"([{re.escape(CODES)}]*)([^ {SYLLABLES}]?)(.?)", side
    ).groups()
    members = grammar.classes.natural.members(grammar.classes.conditions[code]) if code else None
    rest = SYLLABLES.index(ending) if ending.strip() else ending or None
    return Side(literal, members, rest)


def general_rules(grammar):
    rules = grammar.rules
    return [
        (grammar.changes[change], parsed(left, grammar), parsed(right, grammar), conditions)
        for change, left, right, conditions in zip(
            rules.changes,
            rules.lefts,
            rules.rights[: grammar.general],
            rules.conditions,
            strict=False,
        )
    ]


def slow_contexts(lexicon, most_with_two_classes):
    """The context of each set of two or more words with one change."""
    rows = [
        (base, form, Change.parse(text).made_literal(base, form))
        for base, form, text in lexicon.entries.select("base", "derived", "change").rows()
    ]
    bases, _, changes = zip(*rows, strict=True)
    analyser, words = SeveralSites(bases, changes, VOWELS), defaultdict(set)
    for base, form, change in rows:
        for each in (
            analyser.analysis(base, form, change),
            analyser.alternative(base, form, change),
        ):
            if each and not change.suppletive:
                words[each.target, each.inserted].add((each.left, each.right))
    anything, edge, contexts = Side("", None, None), Side("", None, EDGE), set()
    widest = {"suffix": (anything, edge), "prefix": (edge, anything), "edges": (anything,) * 2}
    for change, own in words.items():
        layout = change[0].layout
        if layout in widest:
            contexts.add((change, *widest[layout]))
        inner = layout in INNER
        if inner and (change[0].removed or len(own) > 1):
            counts = {vowels_in(right) for _, right in own} & set(range(4))
            contexts |= {(change, anything, Side("", None, count)) for count in counts}
        counting = (inner or layout == "edges", inner)
        one_class = layout in ("edges", "vowels") or (inner and len(own) > most_with_two_classes)
        subsets = (s for size in range(2, len(own) + 1) for s in itertools.combinations(own, size))
        classes = [(True, False), (False, True)] if one_class else [(True, True)]
        for subset, with_classes in itertools.product(subsets, classes):
            left, right = map(common, zip(*subset, strict=True), counting, with_classes)
            first = right.members or ""
            if layout == "vowels":
                mixed = vowels_in(left.members or "") or set(first) - set(VOWELS)
                if mixed or right == anything:
                    continue
            if layout == "edges" and left.rest is not None and 0 < vowels_in(first) < len(first):
                continue
            if not (inner and left == right == anything):
                contexts.add((change, left, right))
    return contexts


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("seed", "most"), [(1, 100), (2, 3)])
def test_the_rules_are_what_any_words_of_a_change_share(language, seed, most, monkeypatch):
    monkeypatch.setattr(generalization, "MOST_WITH_TWO_CLASSES", most)
    lexicon = invented(language, 13, seed)
    grammar = learn(lexicon, lexicon.entries.clear())[0].grammar
    rules = [rule[:3] for rule in general_rules(grammar)]
    expected = slow_contexts(lexicon, most)
    assert len(set(rules)) == len(rules) > 5
    assert set(rules) <= expected
    # A rule has no hit if it applies further left in its own words, or if its sides overlap there.
    lost = expected - set(rules)
    assert all(change[0].layout in (*INNER, "edges") for change, *_ in lost)
    assert len(lost) <= len(expected) / 5


def outputs(pattern, words):
    """What a rule makes of each word, going by its printed text alone."""
    text, conditions = split_conditions(pattern, ["gender", "age"])
    rule = compile_rule(text, INVENTORY)
    applies = pl.all_horizontal(rule.matches(pl.col("base")), *(each.holds for each in conditions))
    return words.select(pl.when(applies).then(rule.rewrite(pl.col("base")))).to_series()


def covers(side, other):
    if not other.literal.startswith(side.literal):
        return False
    places = [*other.literal[len(side.literal) :], *[other.members] * bool(other.members)]
    if side.members:
        if not (places and set(places[0]) <= set(side.members)):
            return False
        places = places[1:]
    if side.rest in (None, EDGE):
        return side.rest is None or (other.rest == EDGE and not places)
    kinds = [{segment in VOWELS for segment in place} for place in places]
    if other.rest is None or {True, False} in kinds:
        return False
    return side.rest == kinds.count({True}) + (0 if other.rest == EDGE else other.rest)


def limit(scope, hits, level, sign):
    rate = (hits + 0.5) / (scope + 1)
    return rate + sign * student(level)[int(scope) - 1] * math.sqrt(rate * (1 - rate) / scope)


@pytest.mark.parametrize(
    ("language", "settings"),
    [
        ("umlaut", {"columns": "gender"}),
        ("circumfix", {"counts": "token"}),
        ("infix", {"counts": "log"}),
        ("template", {}),
        ("harmony", {"columns": "age"}),
    ],
)
def test_counts_confidences_and_forms_follow_from_the_printed_rules(language, settings):
    lexicon, items = invented(language, 26), invented(language, 12, seed=9).entries
    model, result, rules = learn(lexicon, items, **settings)
    entries, weights = lexicon.entries, entry_counts(lexicon, model.config)
    words, counted, best = pl.concat([entries, items]), [], {}
    for row in rules.iter_rows(named=True):
        forms = outputs(row["pattern"], words)
        scope = forms.head(len(entries)).is_not_null()
        hits = forms.head(len(entries)).eq_missing(entries["derived"])
        assert (row["scope"], row["hits"]) == (scope.sum(), hits.sum()), row["pattern"]
        counted.append((weights.filter(scope).sum(), weights.filter(hits).sum()))
        for at, form in enumerate(forms.tail(len(items))):
            if form:
                best[at, form] = max(row["score"], best.get((at, form), 0))
    for context, scope in rules.select("context", "scope").gather_every(7).rows():
        text, conditions = split_conditions(context, ["gender", "age"])
        matches = compile_pattern(text, INVENTORY).matches(pl.col("base"))
        assert len(entries.filter(matches, *(each.holds for each in conditions))) == scope

    offered = zip(result.candidates.select("row", "form").rows(), result.scores()[0], strict=True)
    assert dict(offered) == pytest.approx(best, abs=1e-6)

    general = list(zip(general_rules(model.grammar), counted, strict=False))
    for ((change, left, right, on), (scope, hits)), confidence in zip(
        general, rules["confidence"], strict=False
    ):
        limits = [limit(scope, hits, model.config["lower_confidence"], -1) if scope >= 1 else 0]
        for (other, inner_left, inner_right, more), (inner, won) in general:
            narrower = other == change and not on & ~more
            narrower = narrower and covers(left, inner_left) and covers(right, inner_right)
            if narrower and scope - inner > 1 and 0 <= hits - won <= scope - inner + 1e-9:
                limits.append(limit(scope - inner, hits - won, 0.75, 1))
        assert confidence == pytest.approx(max(min(limits), 0), abs=1e-4)


@pytest.mark.parametrize(("told", "layout"), [(True, "edges"), (False, "suffix")])
def test_rules_look_at_both_edges_only_if_the_start_tells_when_there_is_a_prefix(told, layout):
    draw = random.Random(0)
    bases = ["".join(draw.choices("ptkmn", k=4)) for _ in range(400)]
    prefixed = [base[0] == "p" if told else draw.random() < 0.2 for base in bases]
    changes = [Change.parse("ma…" if each else "…en") for each in prefixed]
    analyser = SeveralSites(bases, changes, VOWELS)
    assert analyser.analysis("tkmn", "tkmnen", Change.parse("…en")).target.layout == layout
