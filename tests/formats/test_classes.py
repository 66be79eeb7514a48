"""Automatic classes follow from changes, for a lexicon's words and for responses alike."""

import polars as pl
import pytest

from lexdb.formats import builtin
from lexdb.formats.lexicons import readers
from lexdb.formats.options import Options

LONG_VOWELS = "blaam,blamen proot,proten vlurk,vlurken snolp,snolpen dreem,dremen fleen,flenen"
PREFIXES = "mtu,watu mtoto,watoto kitu,vitu kiti,viti jina,majina duka,maduka soko,masoko"


def lexicon(pairs):
    rows = pl.DataFrame(
        [pair.split(",") for pair in pairs.split()], ["base", "derived"], orient="row"
    )
    return readers.read(rows, "words", "table", Options(transcription="spelling"))[0].lexicon


@pytest.mark.parametrize(
    ("pairs", "classes"),
    [
        (f"{LONG_VOWELS} kreel,krelen probleem,problemen raam,ramen", ["en"] * 9),
        ("pulom,pulomnak korat,koratnak dumor,dumornak zolka,zolkának bruta,brutának", ["nak"] * 5),
        ("tag,tage hand,hände sohn,söhne arm,ärme", ["e", "V→V e", "V→V e", "V→V e"]),
        ("kind,kinder mann,männer vater,väter", ["er", "V→V er", "V→V"]),
        (PREFIXES, ["wa-", "wa-", "v-", "v-", "ma-", "ma-", "ma-"]),
        ("bapen,gebapt baken,gebakt belegen,belegt", ["ge- t", "ge- t", "t"]),
        ("sulat,sumulat bili,bumili takbo,tumakbo", ["-um-"] * 3),
        ("kat,katten kam,kammen bos,bossen boek,boeken", ["en"] * 4),
        ("porter,portoient aimer,aimoient parler,parloient", ["oient"] * 3),
        ("hefe,hive verhefe,verhive ophefe,ophive bele,belde", [*["V→V"] * 3, "de"]),
        ("lakka,lakan kippo,kipon hossen,hostmen vessin,vestmin", ["n", "n", "C→C", "C→C"]),
        ("go,went walk,walked put,put", ["other", "ed", "∅"]),
    ],
)
def test_a_class_is_a_change_less_its_alternations(pairs, classes):
    assert lexicon(pairs).entries["class"].to_list() == classes


def test_what_is_subtracted_is_not_the_class_of_unchanged_words():
    pairs = "coeden,coed derwen,derw mesen,mes pysgodyn,pysgod cath,cath ci,ci afal,afalau"
    rows = [pair.split(",") for pair in pairs.split()]
    table = pl.DataFrame(rows, ["base", "derived"], orient="row")
    [made] = readers.read(table, "nouns", None, Options(vowels=[*"aeiouwy"]))
    assert made.lexicon.entries["class"].to_list() == [*["en→∅"] * 3, "yn→∅", "∅", "∅", "au"]


def test_a_stem_letter_is_not_aligned_with_the_suffix():
    changes = lexicon(f"{LONG_VOWELS} kreel,krelen").entries["change"]
    assert set(changes) == {"…≡→∅…en", "…en"}


def test_a_form_with_an_unknown_change_is_other():
    words = lexicon(PREFIXES)
    assert words.classify("saka", "masaka") == "ma-"
    for base, form in [("saka", "wasaka"), ("mbeke", "mibeke"), ("choka", "vyoka"), ("choka",) * 2]:
        assert words.classify(base, form) == "other"


def test_a_word_that_absorbs_the_suffix_is_no_model_for_an_unchanged_one():
    plurals = builtin.read("nl-plural")[0]
    assert plurals.classify("'f}k", "'f}k") == "other"
    assert plurals.classify("'f}k@", "'f}k@") == "en"


def test_a_response_gets_the_class_of_the_entries_with_its_change():
    words = lexicon(f"{LONG_VOWELS} {PREFIXES} hand,hände arm,ärme kat,katten")
    for base, form, class_ in words.entries.select("base", "derived", "class").iter_rows():
        assert words.classify(base, form) == class_
