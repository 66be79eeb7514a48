import itertools
import math
import re
import subprocess
import sys
from collections import Counter
from functools import cache

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexdb import spelling
from lexdb.errors import LexdbError
from lexdb.formats import builtin
from lexdb.lexicon import Lexicon, complete
from lexdb.phonology.inventory import Inventory, Segment, one_of
from lexdb.spelling import alignment, ngrams


@cache
def built_in(name):
    return builtin.read(name)[0]


def toy(rows, columns=("base_spelling", "base")):
    """A lexicon of an invented language, whose `ʃ` has a symbol of two characters."""
    roles = {"consonant": [*"ptkmnsl", "sh"], "vowel": "aiu", "stress": "ˈ"}
    segments = [Segment(s, s, role, 0, ()) for role, symbols in roles.items() for s in symbols]
    inventory = Inventory("toy", (), tuple(segments))
    frame = pl.DataFrame(rows, schema=dict.fromkeys(columns, pl.String), orient="row")
    sounds = [name for name in ("base", "derived") if name in columns]
    frame = frame.with_columns(pl.Series(n, map(inventory.parse, frame[n])) for n in sounds)
    return Lexicon("toy", inventory, complete(frame, inventory))


def read(lexicon, word):
    return lexicon.inventory.unpack(spelling.transcribe(lexicon, word))


def words_of(script, stress="{}ˈ{}{}"):
    """Two thirds of the three-syllable words of a script, spelled and transcribed."""
    words = list(itertools.product(script.items(), repeat=3))
    return [
        ("".join(letters for letters, _ in word), stress.format(*(sounds for _, sounds in word)))
        for at, word in enumerate(words)
        if at % 3 != len(script) % 2
    ]


@pytest.mark.parametrize(
    ("name", "unit", "every", "rhyme", "stress"),
    [
        ("nl-plural", "base", 20, 0.93, 0.85),
        ("nl-diminutive", "base", 5, 0.93, 0.85),
        ("nl-plural", "head", 20, 0.90, 0.80),
        ("en-past", "base", 5, 0.85, 0.85),
    ],
)
def test_held_out_words(name, unit, every, rhyme, stress):
    lexicon = built_in(name)
    held = pl.col(unit).rank("dense") % every == 0
    train, test = lexicon.filter(~held), lexicon.filter(held).lexemes
    last_rhyme = re.compile(f"{one_of(lexicon.inventory.vowels)}[^ ]*$|$")
    right = Counter()
    for word in test.iter_rows(named=True):
        guess, truth = spelling.transcribe(train, word["base_spelling"]), word["syllabified"]
        right["rhyme"] += last_rhyme.search(guess)[0] == last_rhyme.search(truth)[0]
        right["stress"] += re.sub("[^' ]", "", guess) == re.sub("[^' ]", "", truth)
        right["whole"] += guess == truth
        spelled = spelling.spell(train, word["base_spelling"], word["base"], word["derived"])
        right["derived"] += spelled == word["derived_spelling"]
    shares = {measure: round(count / len(test), 3) for measure, count in right.items()}
    print(name, unit, len(test), shares)
    assert shares["rhyme"] >= rhyme
    assert shares["stress"] >= stress
    assert shares["derived"] >= 0.95


def test_stress_for_held_out_transcriptions():
    held = pl.col("base").rank("dense") % 5 == 0
    lexicon = built_in("nl-diminutive")
    train, words = lexicon.filter(~held), lexicon.filter(held).lexemes["syllabified"]
    right = [spelling.add_stress(train, word.replace("'", "")) == word for word in words]
    print("stress alone", len(words), round(np.mean(right), 3))
    assert np.mean(right) >= 0.88


@pytest.mark.parametrize(
    ("script", "word", "sounds"),
    [
        ({"ма": "ma", "ши": "shi", "ту": "tu", "ка": "ka"}, "Шутима", "shu-ˈti-ma"),
        ({"cha": "sha", "ca": "ka", "tou": "tu", "mi": "mi"}, "michoucou", "mi-ˈshu-ku"),
        ({"か": "ka", "し": "shi", "む": "mu", "た": "ta"}, "むたしか", "mu-ta-ˈshi-ka"),
        ({"마": "ma", "티": "ti", "쿠": "ku", "나": "na"}, "미카누", "mi-ˈka-nu"),
    ],
)
def test_other_scripts(script, word, sounds):
    lexicon = toy(words_of(script))
    assert read(lexicon, word).replace("ˈ", "") == sounds.replace("ˈ", "")
    for written, spoken in words_of(script)[:5]:
        assert spelling.write(lexicon, lexicon.inventory.parse(spoken)) == written


@pytest.mark.parametrize(
    ("stress", "expected"),
    [("{}{}ˈ{}", "mi-ta-ˈka"), ("ˈ{}{}{}", "ˈmi-ta-ka"), ("{}{}{}", "mi-ta-ka")],
)
def test_stress_is_the_lexicons(stress, expected):
    lexicon = toy(words_of({"MA": "ma", "ca": "ka", "mi": "mi", "ta": "ta"}, stress))
    assert read(lexicon, "mitaca") == expected


def test_marks_go_where_the_lexicon_has_them():
    lexicon = toy([(None, "kˈata"), (None, "mˈita"), (None, "tˈika"), (None, "kat")])
    assert spelling.add_stress(lexicon, "ma ka") == "mˈa ka"
    assert spelling.add_stress(lexicon, "mak") == "mak"
    assert spelling.add_stress(lexicon, "ma kˈa") == "ma kˈa"
    assert spelling.add_stress(lexicon, "lu lu") == "lˈu lu"  # sounds that no word has


@pytest.mark.parametrize("spelled", [True, False])
def test_a_lexicon_of_spellings_alone_needs_no_guess(spelled):
    lexicon = toy([(word if spelled else None, word) for word in ("shata", "mika")])
    assert read(lexicon, "Lushu") == "lu-shu"
    assert spelling.write(lexicon, lexicon.inventory.parse("lushu")) == "lushu"


def test_one_word_is_enough_to_try():
    lexicon = toy([("catta", "ˈkata")])
    assert read(lexicon, "catta") == "ˈka-ta"
    assert spelling.write(lexicon, "mu") is None


def test_unknown_letters_are_refused_and_unknown_accents_passed_over():
    lexicon = built_in("nl-diminutive")
    assert read(lexicon, "Blǒem-pot") == read(lexicon, "bloempot") == "'blum-pOt"
    with pytest.raises(LexdbError, match=r"no spelling in nl-diminutive has '@'.*slashes"):
        spelling.transcribe(lexicon, "knaG@m")
    with pytest.raises(LexdbError, match="silent"):
        spelling.transcribe(lexicon, "-")


@given(st.text("abcdefghijklmnopqrstuvwxyzëé", min_size=3, max_size=30))
def test_any_letters_give_a_well_formed_word(letters):
    lexicon = built_in("nl-diminutive")
    guess = spelling.transcribe(lexicon, letters)
    assert guess.count("'") == 1
    assert set(guess) <= {" ", *lexicon.inventory.by_code}
    assert guess.count(" ") == max(sum(map(guess.count, lexicon.inventory.vowels)) - 1, 0)


@pytest.mark.parametrize(
    ("name", "spelled", "base", "form", "expected"),
    [
        ("nl-diminutive", "knagem", "'knaG@m", "'knaG@mpj@", "knagempje"),
        ("nl-diminutive", "Wur", "'w}r", "'w}r@tj@", "Wurretje"),
        ("nl-diminutive", "paping", "'papIN", "'papINkj@", "papinkje"),
        ("nl-diminutive", "kulia", "'kylija", "'kylijatj@", "kuliaatje"),
        ("nl-diminutive", "euk", "'|k", "'|ktj@", "euktje"),
        ("nl-diminutive", "huim", "'hLm", "'hLm@tj@", "huimetje"),
        ("nl-diminutive", "huim", "'hLm", "'hLmkj@", "huimkje"),
        ("nl-diminutive", "gug", "'G}x", "'G}xkj@", "gugkje"),
        ("nl-diminutive", "ult", "'}lt", "'}lt@tj@", "ultetje"),
        ("nl-diminutive", "vrote", "'vrot@", "'vrot@tj@", "vrotetje"),
        ("nl-plural", "bleel", "'blel", "'blel@", "blelen"),
        ("nl-plural", "spaaf", "'spaf", "'spav@", "spaven"),
        ("nl-plural", "blorko", "'blOrko", "'blOrkos", "blorko's"),
        ("nl-plural", "glond", "'GlOnt", "'GlOnd@", "glonden"),
        ("nl-plural", "glond", "'GlOnt", "'GlOnt@", None),
        ("nl-plural", "glont", "'GlOnt", "'GlOnd@", None),
        ("nl-plural", "knagem", "'knaG@m", "'knaG@d@", None),
        ("nl-plural", "knagem", "'knaG@m", "'knaG@mpf", None),
        ("en-past", "spling", "'splIN", "'splVN", "splung"),
        ("en-past", "blafe", "'bl1f", "'bl1ft", "blafed"),
    ],
)
def test_derived_spellings(name, spelled, base, form, expected):
    assert spelling.spell(built_in(name), spelled, base, form) == expected


def test_a_prefix_is_spelled_by_how_the_word_begins():
    rows = [("ata", "ata", "quata", "kata"), ("imi", "imi", "kimi", "kimi")]
    lexicon = toy(rows, ("base_spelling", "base", "derived_spelling", "derived"))
    assert spelling.spell(lexicon, "ami", "ami", "kami") == "quami"
    assert spelling.spell(lexicon, "ita", "ita", "kita") == "kita"


def test_alignment_finds_the_best_of_all_divisions():
    random = np.random.default_rng(0)
    of_sound, of_size = np.log(random.random((4, 5))), np.log(random.random((4, 3)))
    written, spoken = random.integers(1, 4, (4, 30)), random.integers(1, 5, (5, 30))

    def score(word, sizes):
        letters = written[:, word]
        silent = np.flatnonzero(np.equal(sizes, 0)).sum() * alignment.TIE_BREAK
        sounds = of_sound[np.repeat(letters, sizes), spoken[:, word]]
        return of_size[letters, sizes].sum() + sounds.sum() - silent

    found = alignment._best_sizes(written, spoken, of_sound, of_size)
    divisions = [list(s) for s in itertools.product(range(3), repeat=4) if sum(s) == 5]
    for word in range(30):
        best = max(score(word, sizes) for sizes in divisions)
        assert score(word, found[:, word]) == pytest.approx(best, abs=1e-4)


@given(st.lists(st.integers(1, 4), max_size=8))
def test_token_probabilities_sum_to_one(history):
    model = ngrams.Ngrams(np.array([0, 1, 2, 3, 0, 2, 2, 3, 0, 4, 1, 2, 0]), 5)
    assert sum(math.exp(model.score(t, (*history, 0))) for t in range(5)) == pytest.approx(1)


def test_importing_loads_no_models():
    code = "import sys, lexdb.spelling; sys.exit('lexdb.spelling.guesser' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
