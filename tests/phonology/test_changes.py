import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexdb.lexicon import with_changes
from lexdb.phonology.changes import Change
from lexdb.phonology.inventory import Inventory, Segment
from lexdb.phonology.repertoire import Repertoire
from lexdb.phonology.sharing import shared_changes

VOWELS, CONSONANTS = "aeiouäáö", "bcdfghklmnprstvwz→∅≡"
LETTERS = Inventory(
    "letters",
    segments=(
        *(Segment(each, each, "vowel", 9, ()) for each in VOWELS),
        *(Segment(each, each, "consonant", 1, ()) for each in CONSONANTS),
    ),
)
words = st.text("aeätk→∅≡", min_size=1, max_size=8)


@st.composite
def doubling_pairs(draw):
    word = draw(words)
    at = draw(st.integers(1, len(word)))
    base, form = draw(st.permutations([word, word[:at] + word[at - 1 :]]))
    return base, form + draw(st.sampled_from(["", "e", "te"]))


lexicons = st.lists(st.tuples(words, words) | doubling_pairs(), min_size=1, max_size=8)
seeded = settings(derandomize=True, max_examples=150, deadline=None)


def learned(pairs):
    if isinstance(pairs, str):
        pairs = [tuple(pair.split(">")) for pair in pairs.split()]
    rows = pl.DataFrame(pairs, ["base", "derived"], orient="row")
    return Repertoire(with_changes(rows, LETTERS), LETTERS)


def forms(changes, base):
    return [each.form for each in changes.applications(base)]


@seeded
@given(lexicons)
def test_each_change_turns_its_base_into_its_form(pairs):
    changes = learned(pairs)
    for (base, form), text in zip(pairs, shared_changes(pairs, LETTERS), strict=True):
        change = Change.parse(text)
        assert change.text == text
        assert change.apply(base, change.positions(base, form)) == form
        assert form in [each.form for each in changes.placements(text, base)]


@seeded
@given(lexicons, words, words)
def test_any_other_pair_gets_a_change_that_makes_it(pairs, base, form):
    change = learned(pairs).of(base, form)
    assert change.apply(base, change.positions(base, form)) == form


@seeded
@given(lexicons, words)
def test_a_change_drops_only_what_it_names(pairs, word):
    for change, positions, form in learned(pairs).applications(word):
        rebuilt, done = "", 0
        for site, at in zip(change.sites, positions, strict=True):
            assert at >= done
            _, removed, inserted = site.made_literal(word, at)
            assert word[at : at + len(site.removed)] == removed
            rebuilt += word[done:at] + inserted
            done = at + len(removed)
        assert form == rebuilt + word[done:]


@settings(seeded, max_examples=60)
@given(lexicons, st.lists(words, max_size=5))
def test_many_words_at_once_get_what_each_gets_alone(pairs, others):
    changes, bases = learned(pairs), [base for base, _ in pairs] + others
    assert changes.applied_to(pl.Series(bases)).rows() == [
        (row, change.text, list(positions), form)
        for row, base in enumerate(bases)
        for change, positions, form in changes.applications(base)
    ]
    for row, change, _, form, *weight in changes.weighed(pl.Series(bases)).iter_rows():
        assert tuple(weight) == pytest.approx(changes.placer(change).weights(bases[row])[form])


@pytest.mark.parametrize(
    ("pairs", "change", "word", "form"),
    [
        ("hand>hände arm>ärme", "…a→ä…e", "wand", "wände"),
        ("machen>gemacht lachen>gelacht", "ge…en→t", "wirken", "gewirkt"),
        ("sulat>sumulat bili>bumili", "…um…", "takbo", "tumakbo"),
        ("blaam>blamen kraal>kralen", "…a→∅…en", "staaf", "stafen"),
        ("raam>ramen boot>boten", "…≡→∅…en", "muur", "muren"),
        ("kat>katten kam>kammen", "…≡en", "bos", "bossen"),
        ("loten>lootde kuren>kuurde", "…≡…en→de", "delen", "deelde"),
        ("porter>portoient aimer>aimoient parler>parloient", "…er→oient", "fermer", "fermoient"),
        ("kitu>vitu kiti>viti", "k→v…", "kiko", "viko"),
        ("katab>kutib fatah>futih", "…a→u…a→i…", "daras", "duris"),
    ],
)
def test_a_change_carries_over_to_a_new_word(pairs, change, word, form):
    changes = learned(pairs)
    assert list(changes.counts) == [change]
    assert changes.form(change, word) == form


def test_a_change_applies_only_where_it_finds_what_it_removes():
    changes = learned("bang>bänge dang>dänge")
    assert forms(changes, "zong") == []
    assert forms(changes, "zarng") == ["zärnge"]


def test_a_suppletive_form_is_offered_for_no_other_word():
    changes = learned("go>went walk>walked")
    assert forms(changes, "zo") == ["zoed"]
    assert "went" in forms(changes, "go")


def test_a_suffix_that_only_happens_to_repeat_a_segment_copies_nothing():
    changes = learned("werk>werkte plant>plantte maak>maakte kat>kate kam>kamme bos>bosse")
    assert changes.counts["…te"] == 3
    assert changes.known("wacht", "wachtte").text == "…te"
    assert changes.known("bak", "bakke").text == "…≡e"


def test_one_vowel_for_another_stays_inside_the_word():
    assert list(learned("man>men woman>women postman>postmen").counts) == ["…a→e…"]
