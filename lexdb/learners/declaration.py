"""What a learner declares. Options, grids, validation and the TUI's form all follow from it."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any

from lexdb.errors import LexdbError, unknown

Value = str | int | float | bool
Config = dict[str, Any]

MAX_CONFIGS = 1_000_000
BOOLEANS = {"yes": True, "no": False, "true": True, "false": False}


def as_typed(value: object) -> str:
    """A setting's value as a user would type it."""
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Setting:
    """One setting. Its type is that of its default."""

    name: str
    default: Value
    help: str
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    untranscribed: Value | None = None
    """The default for a lexicon of bare feature vectors, where that differs."""
    read: Callable[[str], str] | None = None
    """For a setting that names a file. Its text joins the config as NAME_text."""

    def values(self, given: object) -> list[Value]:
        """Check one value, a list of them, or comma-separated text."""
        listed = isinstance(given, Iterable) and not isinstance(given, str)
        parts = given if listed and isinstance(given, Iterable) else as_typed(given).split(",")
        values = [self._value(text) for part in parts if (text := as_typed(part).strip())]
        if not values:
            raise LexdbError(f"Give {self.name} a value, such as {as_typed(self.default)}.")
        return list(dict.fromkeys(values))

    def _value(self, text: str) -> Value:
        choices = ("yes", "no") if isinstance(self.default, bool) else self.choices
        if isinstance(self.default, bool) and text.lower() in BOOLEANS:
            return BOOLEANS[text.lower()]
        if choices and text.lower() not in choices:
            raise unknown(self.name, text, choices)
        if isinstance(self.default, str):
            return text.lower() if choices else text
        try:
            number = type(self.default)(text)
        except ValueError:
            number = math.nan
        if not self.low <= number <= min(self.high, 2**31 - 1):
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            upper = f"to {self.high:g}" if self.high < math.inf else "up"
            raise LexdbError(f"{self.name} takes {kind} from {self.low:g} {upper}, not '{text}'.")
        return number


SIZE = Setting("size", 0, "Learn from this many lexemes, drawn at random; 0 is all of them.")


@dataclass(frozen=True)
class Learner:
    """A learner's name and settings. Its package's `learn` module does the work.

    That module has `learn(job) -> Result`. It may also have `describe(lexicon, tests, configs)`,
    which checks that the configs suit the data and returns tables that hold for the whole run.
    """

    name: str
    summary: str
    package: str
    own_settings: tuple[Setting, ...]
    unit_settings: tuple[str, ...] = ()
    """Configs that agree on these share their work, and are given to the learner together."""
    grids: Mapping[str, tuple[Mapping[str, object], ...]] = field(default_factory=dict)
    """Named sweeps, each a union of products."""
    remembers: bool = False
    """It stores its words: it retrieves a known one, and can hide one without relearning."""
    probabilities: bool = False
    """An item's scores add up to 1."""
    has_rules: bool = False
    """It stores rules, so that `rules` can answer for it."""
    needs_transcriptions: bool = True
    model_bytes: int = 0
    """Roughly what it stores per training entry and config, to estimate a run's size."""

    @property
    def settings(self) -> tuple[Setting, ...]:
        return (*self.own_settings, SIZE)

    @property
    def module(self) -> ModuleType:
        return import_module(f"{self.package}.learn")

    def _products(
        self, given: Mapping[str, object], grid: str | None, transcribed: bool
    ) -> list[dict[str, list[Value]]]:
        if self.needs_transcriptions and not transcribed:
            raise LexdbError(f"{self.name} needs transcribed forms, which this lexicon lacks.")
        names = [setting.name for setting in self.settings]
        for name in given.keys() - names:
            raise unknown(f"{self.name} setting", name, names)
        if grid and grid not in self.grids:
            raise unknown(f"{self.name} grid", grid, self.grids)
        defaults = {
            s.name: s.default if transcribed or s.untranscribed is None else s.untranscribed
            for s in self.settings
        }
        chosen = [{**defaults, **part, **given} for part in (self.grids[grid] if grid else [{}])]
        return [{s.name: s.values(part[s.name]) for s in self.settings} for part in chosen]

    def count(
        self, given: Mapping[str, object], grid: str | None = None, transcribed: bool = True
    ) -> int:
        """How many configs these values make, without making them."""
        products = self._products(given, grid, transcribed)
        distinct = {tuple(map(tuple, product.values())) for product in products}
        return sum(math.prod(map(len, product)) for product in distinct)

    def configs(
        self, given: Mapping[str, object], grid: str | None = None, transcribed: bool = True
    ) -> list[Config]:
        """Every combination of the given values, with the grid's or the defaults for the rest."""
        if (count := self.count(given, grid, transcribed)) > MAX_CONFIGS:
            raise LexdbError(f"That makes {count:,} configs; a run has at most {MAX_CONFIGS:,}.")
        products = self._products(given, grid, transcribed)
        rows = dict.fromkeys(row for p in products for row in itertools.product(*p.values()))
        configs: list[Config] = [dict(zip(products[0], row, strict=True)) for row in rows]
        for setting in self.settings:
            if setting.read:
                texts = {name: setting.read(name) for name in {c[setting.name] for c in configs}}
                for config in configs:
                    config[f"{setting.name}_text"] = texts[config[setting.name]]
        return configs
