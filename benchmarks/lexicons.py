"""Lexicons of other sizes than the built-in ones."""

import random
from importlib.resources import files
from pathlib import Path

import polars as pl

from benchmarks.timing import LEXDB, command


def compounds(folder: Path, name: str, size: int, seed: int = 0) -> None:
    """Import, into the folder's store, nouns of `nl-plural` and invented compounds of them."""
    path = compound_file(folder, name, size, seed)
    command(LEXDB, "import", path, "--name", name, "--inventory", "nl", cwd=folder)


def compound_file(folder: Path, name: str, size: int, seed: int = 0) -> Path:
    content = files("lexdb.data").joinpath("nl-plural.tsv").read_bytes()
    nouns = pl.read_csv(content, separator="\t", quote_char=None, infer_schema=False)
    nouns = nouns.select("base", "derived", "base_spelling", "derived_spelling", "class")
    draw = random.Random(seed)
    heads = nouns[draw.choices(range(len(nouns)), k=2 * size)]
    firsts = nouns[draw.choices(range(len(nouns)), k=2 * size)]
    joined = heads.with_columns(
        *(
            (firsts["base"] + "-" + heads[form].str.replace("'", "")).alias(form)
            for form in ("base", "derived")
        ),
        *(
            (firsts["base_spelling"] + heads[form]).alias(form)
            for form in ("base_spelling", "derived_spelling")
        ),
    )
    rows = pl.concat([nouns.sample(fraction=1, shuffle=True, seed=seed), joined])
    path = folder / f"{name}.tsv"
    rows.unique(maintain_order=True).head(size).write_csv(path, separator="\t", quote_style="never")
    return path


def harmony_file(folder: Path, name: str, size: int, seed: int = 0) -> Path:
    """An invented language in IPA: vowel harmony, voicing, some prefixes and some noise."""
    draw, lines = random.Random(seed), ["base\tderived"]
    for _ in range(size):
        vowels = draw.choice(["aɯou", "eiøy"])
        syllables = [
            draw.choice("ptkbdɡsʃzmnlrjh") + draw.choice(vowels) + draw.choice(["", "", *"ptknrsʃ"])
            for _ in range(draw.choice([1, 2, 2, 3, 3, 4]))
        ]
        base = "".join(syllables)
        stem = base[:-1] + {"p": "b", "t": "d", "k": "ɡ"}.get(base[-1], base[-1])
        suffix = ("l" if base[-1] in vowels else "") + vowels[0] + "r"
        forms = [stem + suffix, base + suffix, f"m{vowels[1]}{base}"]
        lines.append(f"{base}\t{draw.choices(forms, [85, 10, 5])[0]}")
    path = folder / f"{name}.tsv"
    path.write_text("\n".join(lines), "utf-8")
    return path
