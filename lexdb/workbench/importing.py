"""Bringing data in."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.formats import builtin
from lexdb.phonology.inventory import Inventory
from lexdb.store import lexicons
from lexdb.workbench.core import check_name
from lexdb.workbench.importing_wugs import ImportingWugs

File = str | PathLike[str]


class Importing(ImportingWugs):
    """Bringing data in."""

    def import_(
        self,
        source: File | pl.DataFrame,
        name: str | None = None,
        from_: str | None = None,
        *,
        replace: bool = False,
        columns: str | Mapping[str, str] | Sequence[str] = (),
        header: bool | None = None,
        sheet: str | None = None,
        base: str | None = None,
        derived: str | None = None,
        inventory: File | None = None,
        notation: str | None = None,
        transcription: str | None = None,
        map_: File | Mapping[str, str] | None = None,
        vowels: str | Sequence[str] = (),
        digraphs: str | Sequence[str] = (),
        stress: str | None = None,
        skip_bad: bool = False,
        **wug_options: Any,
    ) -> pl.DataFrame:
        """Read a file, folder or frame into the store, and report a row for each lexicon made.

        Nothing is stored unless all of it can be. Wugs also take lexicon, layout, match and
        response, and an outside model's scores take test and lexicon.
        """
        from lexdb.formats import readers
        from lexdb.formats.options import Options, chosen, listed
        from lexdb.formats.transcriptions import read_map

        data = source if isinstance(source, pl.DataFrame) else self._outside(source)
        name = name or (re.sub(r"[^\w+-]+", "-", data.stem) if isinstance(data, Path) else "")
        check_name(name)
        if not isinstance(map_, Mapping):
            map_ = read_map(self._outside(map_)) if map_ else {}
        if wug_options and from_ not in ("wugs", "scores"):
            raise LexdbError(f"--{next(iter(wug_options))} is not an option of a lexicon's import.")
        options = Options(
            columns=chosen(columns),
            header=header,
            sheet=sheet,
            base=base,
            derived=derived,
            inventory=self.inventory(inventory, notation, listed(vowels)) if inventory else None,
            notation=notation,
            transcription=transcription,
            segment_map=map_,
            vowels=listed(vowels),
            digraphs=listed(digraphs),
            stress=stress,
            skip_bad=skip_bad,
        )
        if from_ == "wugs":
            return self._import_wugs(data, name, options, replace, **wug_options)
        if from_ == "scores":
            return self._import_scores(data, name, options, replace, **wug_options)
        made = readers.read(data, name, from_, options)
        with self.store.writing() as connection:
            for each in made:
                if each.lexicon.name in builtin.BUILT_IN and not replace:
                    raise LexdbError(f"{name} is built in. Choose another name, or add --replace.")
                lexicons.save(connection, each.lexicon, readers.described(data), replace)
        return pl.DataFrame([each.report() for each in made])

    def inventory(
        self, source: File, notation: str | None = None, vowels: Sequence[str] = ()
    ) -> Inventory:
        """A built-in inventory, one in the store, a stored lexicon's, or a feature table."""
        from lexdb.formats import celex, features

        if source in celex.PREFIXES:
            return celex.inventory(str(source))
        if (path := self._outside(source)).is_file():
            return features.read(path, notation, vowels)
        users = self.select(
            """SELECT unnest([inventory, if(listed, lexicon, inventory)]), lexicon_id
               FROM stored.lexicons JOIN stored.inventories USING (inventory_id) ORDER BY listed"""
        )
        known = {**{name: name for name in builtin.BUILT_IN}, **dict(users.iter_rows())}
        if str(source) not in known:
            raise unknown("inventory or file", str(source), [*celex.PREFIXES, *known])
        return self.lexicon(known[str(source)]).inventory

    def _outside(self, file: File) -> Path:
        """The path of a user's file, which must not be the store or its log."""
        try:
            path, store = Path(file).expanduser(), self.store.path
            same = path.exists() and store.exists() and path.samefile(store)
        except (OSError, RuntimeError) as error:
            raise LexdbError(f"Cannot use {file}: {error}") from None
        except TypeError:
            raise LexdbError(f"Give a path or a Polars DataFrame, not a {type(file)}.") from None
        if same or path.resolve() in (store, store.with_name(f"{store.name}.wal")):
            raise LexdbError(f"{file} is the store itself. Name another file.")
        return path
