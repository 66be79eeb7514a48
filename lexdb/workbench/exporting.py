"""Taking data out."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace as changed
from pathlib import Path

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.learners import LEARNERS
from lexdb.learners.encoding import ENCODING, LABELS
from lexdb.lexicon import Lexicon
from lexdb.workbench.importing import File, Importing

SUFFIXES = {"txt": "tsv", "tex": "latex", "train": "timbl", "test": "timbl", "in": "mgl"}


class Exporting(Importing):
    """Taking data out."""

    def export(
        self,
        what: str | pl.DataFrame,
        path: File,
        to: str | None = None,
        *,
        test: str | None = None,
        replace: bool = False,
        **encoding: object,
    ) -> pl.DataFrame:
        """Write a query, a view, a lexicon, a run's predictions or a frame, and list the files.

        Without `to`, the file's extension tells the format. For `timbl` and `mgl`, `test` names
        the wug set or lexicon to test on, and `timbl` takes the settings of an encoding.
        """
        from lexdb.formats import documents
        from lexdb.formats.files import writing

        target = self._outside(path)
        if target.is_dir():
            raise LexdbError(f"{path} is a folder. Name a file in it.")
        suffix = target.suffix.lower().removeprefix(".")
        to = to or SUFFIXES.get(suffix, suffix)
        if to not in (formats := (*documents.FORMATS, "timbl", "mgl")):
            raise LexdbError(f"{unknown('format', to, formats)} Name it with --to.")
        if (encoding and to != "timbl") or (test and to in documents.FORMATS):
            raise LexdbError("An encoding is for --to timbl, and --test for timbl and mgl.")
        if to in documents.FORMATS:
            paths = [target]
            with writing(target, replace=replace) as [draft], closing(self._batches(what)) as rows:
                documents.write(rows, to, draft)
        else:
            files = self._learner_files(what, target, to, test, encoding)
            paths = [self._outside(each) for each in files]
            with writing(*paths, replace=replace) as drafts:
                for draft, text in zip(drafts, files.values(), strict=True):
                    draft.write_text(text, "utf-8", newline="")
        return pl.DataFrame([{"file": str(each), "bytes": each.stat().st_size} for each in paths])

    def _learner_files(
        self, name: object, path: Path, to: str, test: str | None, encoding: dict[str, object]
    ) -> dict[Path, str]:
        if not isinstance(name, str) or name not in self.lexicons()["lexicon"]:
            raise LexdbError(f"Only a lexicon can be written as {to}. See: lexdb lexicons")
        lexicon = self.lexicon(name)
        if test and self.lexicon(test).transcribed != lexicon.transcribed:
            raise LexdbError(f"Only one of {name} and {test} has transcriptions.")
        tested = self.lexicon(test).in_symbols_of(lexicon.inventory) if test else None
        if to == "timbl":
            return _timbl(path, lexicon, tested, encoding)
        return _mgl(path, lexicon, tested)

    def _batches(self, what: str | pl.DataFrame) -> Generator[pl.DataFrame, None, None]:
        from lexdb.formats import pairs

        if isinstance(what, pl.DataFrame):
            yield what
        elif what in (names := self.lexicons()["lexicon"]):
            yield pairs.table(self.lexicon(what))
        elif what in (views := self.schema().drop_nulls("column")["name"]):
            yield from self.stream(f'FROM "{what}"')
        elif what in (runs := self.runs()["run"]):
            quoted = what.replace("'", "''")
            yield from self.stream(f"FROM predictions WHERE run = '{quoted}'")
        elif not re.fullmatch(r"[\w.-]+", what):
            yield from self.stream(what)
        else:
            raise unknown("lexicon, view or run", what, [*names, *views, *runs])


def _timbl(
    path: Path, lexicon: Lexicon, tested: Lexicon | None, encoding: dict[str, object]
) -> dict[Path, str]:
    from lexdb.formats.timbl import instances
    from lexdb.learners.encoder import encode, labels

    settings = changed(LEARNERS["mbl"], name="encoding", own_settings=(*ENCODING, LABELS))
    config, *others = settings.configs(encoding, transcribed=lexicon.transcribed)
    if others:
        raise LexdbError("A file has one encoding. Give each setting one value.")
    if tested and path.suffix == ".test":
        raise LexdbError("With --test, name the training file, such as words.train.")
    label = pl.col("class")
    if config["labels"] != "categorical":
        label = lexicon.inventory.unpacked(pl.col("change"))
    if lexicon.kind == "lexicon":
        labels(lexicon, config)  # refuses labels that the lexicon lacks
    parts = {path: lexicon.entries}
    if tested:
        parts[path.with_suffix(".test")] = tested.lexemes
    tables = (
        encode(lexicon, config, rows).with_columns(rows.select(label.alias("class")))
        for rows in parts.values()
    )
    return dict(zip(parts, instances(*tables), strict=True))


def _mgl(path: Path, lexicon: Lexicon, tested: Lexicon | None) -> dict[Path, str]:
    from lexdb.formats.mgl_export import SUFFIXES, texts

    bases = (tested.lexemes if tested else lexicon.entries.clear())["base"]
    return dict(zip(map(path.with_suffix, SUFFIXES), texts(lexicon, bases), strict=True))
