"""CELEX2 (Baayen, Piepenbrock and Gulikers 1995): the disc's .cd files, and WebCelex exports."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from lexdb.errors import unknown
from lexdb.formats import builtin, entries, ipa
from lexdb.formats.columns import folded, named
from lexdb.formats.entries import Imported
from lexdb.formats.files import read_text
from lexdb.formats.options import Options
from lexdb.formats.problems import LINE, Problems, numbers, places
from lexdb.formats.tables import read_cells
from lexdb.phonology.inventory import Inventory

NOUN, VERB = "1", "4"
PREFIXES = {"nl": "d", "en": "e", "de": "g"}
CORPORA = {"inl": "nl", "cob": "en", "mann": "de"}
ACCENTS = dict(zip('#"`^,~@', "\u0301\u0308\u0300\u0302\u0327\u0303\u030a", strict=True))
GERMAN = (  # each symbol, followed by its IPA where that differs
    "p b t d k gɡ f v s z Sʃ Zʒ x h m n Nŋ l r j w +pf =ts Jtʃ _dʒ Iɪ Yʏ Eɛ /œ &a Oɔ Uʊ @ə iiː yyː "
    "eeː )ɛː |øː aaː ooː uuː Wai Bau Xɔy cæ̃ qɑ̃ː 0æ̃ː ~ɔ̃ː ^œ̃ Aɑ {æ Vʌ #ɑː $ɔː 3ɜː 1eɪ 2aɪ 4ɔɪ 6aʊ"
)
EXPORTED = {
    "lexeme": ["IdNumLemma"],
    "word": ["WordDia"],
    "code": ["FlectType"],
    "sounds": ["PhonStrsDISC"],
    "frequency": list(CORPORA),
    "word_class": ["ClassNum", "Class"],
    "gender": ["GendNum", "Gend"],
    "morph_status": ["MorphStatus"],
    "parts": ["Imm"],
    "part_classes": ["ImmSubCat", "ImmClass"],
}


def _dutch_plural(base: str, derived: str, spelled: str, inflected: str) -> str:
    if re.fullmatch(f"{re.escape(spelled)}['e]?s", inflected):
        return "s"
    stem_grew = inflected.endswith("eren") and not spelled.endswith(("r", "re"))
    return "en" if inflected.endswith(("en", "ën")) and not stem_grew else "other"


def _dutch_diminutive(base: str, derived: str, spelled: str, inflected: str) -> str:
    if derived.endswith("@tj@") and not base.endswith(("@", "t")):
        return "etje"
    # After its own t, p or k, a stem takes plain -je.
    inserted = next((each for each in "tpk" if derived.endswith(f"{each}j@")), "")
    return "je" if base.endswith(inserted) else f"{inserted}je"


def _english_past(base: str, derived: str, spelled: str, inflected: str) -> str:
    regular = (end for end in ("d", "t", "Id") if derived == base.removesuffix("R") + end)
    return next(regular, "irregular") if inflected.endswith("d") else "irregular"


def _german_plural(base: str, derived: str, spelled: str, inflected: str) -> str:
    singular, plural = (
        word.lower().translate(str.maketrans("äöü", "aou")) for word in (spelled, inflected)
    )
    if singular == plural:
        return "∅"
    suffix = plural.removeprefix(singular) if plural.startswith(singular) else plural
    ends = {"en": "n$", "er": "er$", "e": "e$", "s": "^s$"}
    return next((class_ for class_, end in ends.items() if re.search(end, suffix)), "other")


@dataclass(frozen=True)
class Inflection:
    """Which forms to pair: regular expressions for their FlectType."""

    word_classes: tuple[str, ...]
    base: str
    derived: str
    classify: Callable[[str, str, str, str], str]


INFLECTIONS = {
    "nl-plural": Inflection((NOUN,), "^e$", "^m$", _dutch_plural),
    "nl-diminutive": Inflection((NOUN, "0"), "^e$", "^de$", _dutch_diminutive),
    "en-past": Inflection((VERB,), "^i$", "^a[^p]*$", _english_past),
    "de-plural": Inflection((NOUN,), "(^|,)nS(,|$)", "(^|,)nP(,|$)", _german_plural),
}


def read(path: Path, name: str, options: Options, problems: Problems) -> list[Imported]:
    """Every inflection that is there, as NAME-nl-plural and so on, or the chosen one as NAME."""
    if options.derived and options.derived not in INFLECTIONS:
        raise unknown("inflection", options.derived, INFLECTIONS)
    chosen = [options.derived] if options.derived else list(INFLECTIONS)
    made = []
    languages = _disc(path, chosen) if path.is_dir() else _export(path, options, problems)
    for language, forms, source in languages:
        for each in (each for each in chosen if each.startswith(language)):
            found = replace(problems, source=f"{source} ({each})", found=dict(problems.found))
            pairs = _pairs(forms, INFLECTIONS[each], found)
            if len(pairs):
                own = replace(options, inventory=options.inventory or inventory(language))
                made += entries.lexicon(
                    name if options.derived else f"{name}-{each}", pairs, own, found
                )
    if not made:
        raise problems.error(
            f"found no pairs for {', '.join(chosen)}. Give the disc's folder, which has "
            "dutch/dmw/dmw.cd and the like, or a WebCelex export of word forms."
        )
    return made


def inventory(language: str) -> Inventory:
    """The language's DISC symbols."""
    if language in builtin.INVENTORIES:
        return builtin.inventory(language)
    return ipa.inventory(language, {each[0]: each[1:] or each for each in GERMAN.split()})


def _disc(folder: Path, chosen: list[str]) -> Iterator[tuple[str, pl.DataFrame, Path]]:
    """Each language's word forms, with the columns of `EXPORTED`, and the file of their lines."""
    paths = (path for depth in range(3) for path in folder.glob("*/" * depth + "*.[cC][dD]"))
    files = {path.stem.lower(): path for path in paths}
    for language in dict.fromkeys(each[:2] for each in chosen):
        own = {name[1:]: path for name, path in files.items() if name[0] == PREFIXES[language]}
        if "mw" not in own:
            continue
        if absent := [f"{PREFIXES[language]}{kind}.cd" for kind in ("pw", "sl") if kind not in own]:
            raise Problems(str(folder)).error(f"{' and '.join(absent)} must be there too.")
        yield language, _forms(own, language), own["mw"]


def _forms(files: dict[str, Path], language: str) -> pl.DataFrame:
    def field(number: int) -> pl.Expr:
        text = pl.col("fields").list.get(number - 1, null_on_oob=True)
        return pl.when(text != "").then(text)

    def joined(rows: pl.DataFrame, kind: str, key: str, **columns: pl.Expr) -> pl.DataFrame:
        if kind not in files:
            return rows
        table = (
            _records(files[kind], 4)
            .select(field(1).alias(key), **columns)
            .unique(key, keep="first")
        )
        return rows.join(table, on=key, how="left", maintain_order="left")

    forms = _records(files["mw"], 5).select(
        LINE, id=field(1), word=field(2), frequency=field(3), lexeme=field(4), code=field(5)
    )
    # Some copies of dpw.cd have no frequency, which moves the transcription up.
    sounds = pl.when(pl.col("fields").list.len() == 6).then(field(4)).otherwise(field(5))
    forms = joined(forms, "pw", "id", sounds=field(7) if language == "en" else sounds)
    forms = joined(forms, "ow", "id", accented=field(2))
    gender = {} if language == "en" else {"gender": field(5)}
    forms = joined(forms, "sl", "lexeme", word_class=field(4), **gender)
    parts = 12 if language == "en" else 9
    forms = joined(
        forms,
        "ml",
        "lexeme",
        morph_status=field(4),
        parts=field(parts),
        part_classes=field(parts + 1),
    )
    return forms.with_columns(word=pl.coalesce("^accented$", "word")).drop(
        "id", "accented", strict=False
    )


def _records(path: Path, least: int) -> pl.DataFrame:
    lines = pl.Series("fields", [read_text(path)]).str.split("\n").explode().str.strip_chars()
    rows = lines.to_frame().with_row_index(LINE, 1).filter(pl.col("fields") != "")
    rows = rows.with_columns(pl.col("fields").str.split("\\"))
    problems = Problems(str(path))
    problems.reject(rows, pl.col("fields").list.len() < least, f"has fewer than {least} fields.")
    return problems.settle(rows)


def _export(
    path: Path, options: Options, problems: Problems
) -> Iterator[tuple[str, pl.DataFrame, Path]]:
    cells = read_cells(path, options.sheet)
    forms, _ = named(cells, EXPORTED, problems, options.columns, options.header)
    if not {"lexeme", "word", "code", "sounds"} <= {*forms.columns}:
        raise problems.error(
            "a WebCelex export needs IdNumLemma, Word, FlectType and PhonStrsDISC. If it has no "
            "header, name its columns in order with --columns."
        )
    headings = [*options.columns, *(cell for row in cells.drop(LINE).head().rows() for cell in row)]
    told = [CORPORA[folded(each)] for each in headings if each and folded(each) in CORPORA]
    if not (options.derived or told):
        raise problems.error(f"choose an inflection with --derived: {', '.join(INFLECTIONS)}.")
    forms = forms.drop("base", "derived", "base_spelling", "derived_spelling", strict=False)
    forms = forms.with_columns(pl.exclude(LINE).str.replace("%.*", ""))  # the first alternative
    if "word_class" in forms:
        forms = forms.with_columns(pl.col("word_class").replace({"N": NOUN, "V": VERB}))
    yield (options.derived or told[0])[:2], forms, path


def _pairs(forms: pl.DataFrame, inflection: Inflection, problems: Problems) -> pl.DataFrame:
    if "word_class" in forms:
        forms = forms.filter(pl.col("word_class").fill_null("0").is_in(inflection.word_classes))
    code = pl.col("code").str.contains
    forms = forms.filter(code(inflection.base) | code(inflection.derived))
    if silent := forms.filter(pl.any_horizontal(pl.col("sounds", "word").is_null()))[
        LINE
    ].to_list():
        problems.note(f"no transcription or spelling for {places(silent)}.")
    forms = forms.drop_nulls(["sounds", "word", "lexeme"])
    forms = forms.with_columns(pl.Series("word", map(_accented, forms["word"]), pl.String))
    bases = forms.filter(code(inflection.base)).unique("lexeme", keep="first")
    bases = bases.select("lexeme", base="sounds", base_spelling="word")
    rows = forms.filter(code(inflection.derived)).rename(
        {"sounds": "derived", "word": "derived_spelling"}
    )
    if lone := rows.join(bases, on="lexeme", how="anti")[LINE].to_list():
        problems.note(f"no base for {places(lone)}.")
    # The English past has a row for each person, and they share its frequency.
    same = ("lexeme", "derived", "derived_spelling")
    if "frequency" in rows:
        rows = rows.with_columns(numbers(rows, "frequency", problems))
        rows = rows.with_columns(pl.col("frequency").sum().over(same).cast(pl.String))
    rows = rows.unique(same, keep="first", maintain_order=True)
    rows = rows.join(bases, on="lexeme", maintain_order="left")
    bare = pl.col("base", "derived").str.replace_all("['\"-]", "")
    words = rows.select(bare, "base_spelling", "derived_spelling").iter_rows()
    rows = rows.with_columns(
        pl.Series("class", [inflection.classify(*w) for w in words], pl.String)
    )
    if "parts" in rows and "part_classes" in rows:
        last = pl.when(~pl.col("part_classes").str.ends_with("x")).then(
            pl.col("parts").str.extract(r"\+([^+]+)$")
        )
        rows = rows.with_columns(head=pl.coalesce(last, "base_spelling"))
    return rows.drop("code", "word_class", "parts", "part_classes", strict=False)


def _accented(word: str) -> str:
    """CELEX writes an accent before its letter, as in `"e` for ë, and `$` for ß."""
    word = re.sub(r"([#\"`^,~@])([A-Za-z])", lambda found: found[2] + ACCENTS[found[1]], word)
    return unicodedata.normalize("NFC", word.replace("$", "ß"))
