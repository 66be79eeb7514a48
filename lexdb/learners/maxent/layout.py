"""From words and their candidates to the numbers that training and scoring work on."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.learners import encoder
from lexdb.learners.lists import Lists
from lexdb.learners.maxent import features
from lexdb.learners.maxent.features import (
    END,
    SEAM,
    START,
    Edge,
    Tiers,
    Trait,
)
from lexdb.learners.maxent.parts import INNER_SITE, shared_parts, site_text
from lexdb.learners.maxent.training import Contests, Parameters
from lexdb.learners.maxent.vocabulary import Vocabulary
from lexdb.learners.settings import Config
from lexdb.learners.thresholds import thresholds
from lexdb.lexicon import Lexicon
from lexdb.phonology.alphabets import is_alphabet
from lexdb.phonology.changes import COPY, Change

# A common feature is penalised more: this many occurrences add 1 to the inverse of its variance.
CONTEXTS_PER_PENALTY, CUES_PER_PENALTY = 200, 1000
TARGET_ENDS = "×"  # in a value that is for one site, after that site; no segment is packed as it
SITES = pl.Schema(
    {
        "change": pl.Int32(),
        "number": pl.Int32(),  # among the change's sites
        "site": pl.String(),
        "inner": pl.Boolean(),
        "removes": pl.Int32(),
        "doubles": pl.Boolean(),
        "added": pl.String(),  # what it inserts, after any double
    }
)


class Layout:
    """What one model sees of words. It must be shown the training words first."""

    def __init__(self, training: Lexicon, config: Config) -> None:
        self._training, self._config = training, _encoding(training, config)
        self._unpacked = training.inventory.unpacked
        self._changes = pl.Enum(list(training.changes.counts))
        changes = [Change.parse(text) for text in training.changes.counts]
        self._sites = _site_table(changes)

        tiers, edges = Tiers(training.inventory, changes), _changing_edges(training, self._config)
        self.parts, self._parts_of = shared_parts(changes, tiers)
        self.contexts = Vocabulary(_base_features(training, self._config, tiers, edges))
        around = list(features.around_site(tiers))
        self.scenes = {
            "site": Vocabulary(map(_for_one_site, around)),
            INNER_SITE: Vocabulary(each._replace(variance=2 * each.variance) for each in around),
            "seam": Vocabulary(features.at_seam(tiers)),
            "form": Vocabulary(features.of_form(tiers, edges[0])),
        }

    def contests(self, items: pl.DataFrame, candidates: pl.DataFrame) -> Contests:
        """The candidates have an item's `row`, a `change`, its `positions` and the `form`."""
        words = encoder.encode(self._training, self._config, items).rename(_encoded)
        words = words.with_columns(
            items.select(
                bare=self._training.inventory.bare(pl.col("base")),
                spelling=pl.col("base_spelling").str.to_lowercase(),
            )
        )
        candidates = candidates.with_row_index("candidate").with_columns(
            pl.col("change").cast(self._changes).to_physical().cast(pl.Int32)
        )
        owners, scenes, cues, scene_count, cue_count = [], [], [], 0, 0
        for name, rows in self._scenes(items["base"], candidates).items():
            seen = rows.drop("candidate")
            distinct, numbers = _distinct(seen)
            own = self.scenes[name].numbers(distinct)
            owners.append(rows["candidate"].to_numpy())
            scenes.append(numbers + scene_count)
            cues.append(own._replace(values=own.values + cue_count))
            scene_count += len(distinct)
            cue_count += len(self.scenes[name].variances)
        return Contests(
            candidates["row"].to_numpy().searchsorted(np.arange(len(items) + 1)),
            self.contexts.numbers(words),
            candidates["change"].to_numpy().astype(np.uint32),
            Lists.grouped(np.concatenate(owners), np.concatenate(scenes), len(candidates)),
            Lists.joined(cues),
        )

    def blank_parameters(self, contests: Contests, penalty: float) -> Parameters:
        """A weight of 0 for all that the training words show, in right and wrong candidates."""
        context_counts = np.bincount(contests.contexts.values)
        cue_counts = np.bincount(
            contests.cues.values,
            np.bincount(contests.scenes.values).repeat(contests.cues.lengths()),
        )
        cue_variances = np.concatenate([each.variances for each in self.scenes.values()])
        words = Lists.grouped(
            contests.contexts.values, contests.contexts.owners(), len(context_counts)
        )
        changes = Lists(contests.first_candidate.astype(np.uint64), contests.changes)
        weighed = words.through(changes).through(self._parts_of)
        return Parameters(
            self._parts_of,
            weighed,
            np.zeros(len(weighed.values), np.float32),
            np.zeros(len(cue_variances), np.float32),
            1 / (1 / self.contexts.variances + context_counts / CONTEXTS_PER_PENALTY) / penalty,
            np.array([float(part.variance) for part in self.parts]),
            1 / (1 / cue_variances + cue_counts / CUES_PER_PENALTY) / penalty,
        )

    def written_parts(self) -> pl.DataFrame:
        """The `kind` and `target` of each part."""
        parts = pl.DataFrame(
            self.parts, {"kind": str, "text": str, "variance": float}, orient="row"
        )
        return parts.select("kind", target=self._unpacked(pl.col("text")))

    def written_contexts(self) -> pl.DataFrame:
        """The `feature` and `value` of each context."""
        return self.contexts.listed().select("feature", value=self._written_value())

    def written_cues(self) -> pl.DataFrame:
        """The `kind`, `target`, `feature` and `value` of each cue."""
        listed = {kind: each.listed() for kind, each in self.scenes.items()}
        halves = pl.col("value").str.splitn(TARGET_ENDS, 2).struct
        listed["site"] = listed["site"].with_columns(target=halves[0], value=halves[1])
        return pl.concat(
            (rows.with_columns(kind=pl.lit(kind)) for kind, rows in listed.items()), how="diagonal"
        ).select("kind", self._unpacked(pl.col("target")), "feature", value=self._written_value())

    def _written_value(self) -> pl.Expr:
        return pl.when("packed").then(self._unpacked(pl.col("value"))).otherwise("value")

    def _scenes(self, bases: pl.Series, candidates: pl.DataFrame) -> dict[str, pl.DataFrame]:
        """For each kind of scene, rows of a `candidate` and what the features look at."""
        base, at = pl.lit(bases).gather(pl.col("row")).str, pl.col("at")
        sites = (
            candidates.drop("form")
            .join(self._sites, "change", maintain_order="left_right")
            .with_columns(at=pl.col("positions").list.get(pl.col("number")))
            .with_columns(before=base.slice(0, at), after=base.slice(at + pl.col("removes")))
        )
        before, after = pl.col("before"), pl.col("after")
        inserted = pl.when("doubles").then(END.of(before, 1) + pl.col("added")).otherwise("added")

        def seams(left: pl.Expr, right: pl.Expr, where: pl.Expr) -> pl.DataFrame:
            window = {"before": END.of(left, SEAM), "after": START.of(right, SEAM)}
            return sites.filter(where).select("candidate", **window)

        inner = pl.col("inner")
        return {
            "site": sites.filter(inner | pl.col("doubles") | (pl.col("removes") > 0)).select(
                "candidate", "site", before, after
            ),
            INNER_SITE: sites.filter(inner).select("candidate", before, after),
            "seam": pl.concat(
                [
                    seams(before, inserted + after, before != ""),
                    seams(before + inserted, after, (inserted != "") & (after != "")),
                ]
            ),
            "form": candidates.select("candidate", "form"),
        }


def _distinct(rows: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.int32]]:
    """The distinct rows, and each row's place among them."""
    first = rows.with_row_index().select(pl.first("index").over(rows.columns))["index"].to_numpy()
    is_first = first == np.arange(len(rows))
    return rows.filter(is_first), (is_first.cumsum(dtype=np.int32) - 1)[first]


def _encoded(name: str) -> str:
    """Keeps a lexicon's columns apart from ours, whatever they are called."""
    return f"encoded {name}"


def _encoding(training: Lexicon, config: Config) -> Config:
    """The config with the rest of the encoding's settings, and without what would repeat itself."""
    return {
        **config,
        "alignment": "onset-nucleus-coda",
        "padding": "empty",
        "segments": 0,
        "edge": "auto",
        "stress": config["stress"] and bool(training.inventory.marks),
        "grapheme": config["grapheme"] and not is_alphabet(training.inventory),
    }


def _changing_edges(training: Lexicon, config: Config) -> list[Edge]:
    """The edges at which words change, the main one first."""
    encoded = encoder.features(training, config | {"edge": "changing"})
    edges = {"final": END, "initial": START}
    return list(dict.fromkeys(edges[each.edge] for each in encoded if each.edge))


def _base_features(
    training: Lexicon, config: Config, tiers: Tiers, edges: list[Edge]
) -> Iterator[Trait]:
    encoded = encoder.features(training, config)
    columns = {each.name: pl.col(_encoded(each.name)) for each in encoded}
    yield from features.of_base(tiers, edges)
    of_edge = {each.name: columns[each.name] for each in encoded if each.edge}
    yield from features.of_encoding(tiers, edges[0], of_edge)
    if config["grapheme"]:
        yield from features.of_spelling(edges[0], config["letters"])
        yield from features.of_letters_and_sounds(tiers, edges[0], config["letters"])
    for each in encoded:
        if each.quantity:
            for side in thresholds(training.entries[each.name], columns[each.name]):
                yield Trait(each.name, side, 1, packed=False)
    symbols = (each.name for each in encoded if not (each.edge or each.quantity))
    yield from features.of_columns(tiers, edges[0], {name: columns[name] for name in symbols})


def _for_one_site(feature: Trait) -> Trait:
    return feature._replace(values=pl.col("site") + TARGET_ENDS + feature.values)


def _site_table(changes: list[Change]) -> pl.DataFrame:
    rows = [
        {
            "change": change,
            "number": number,
            "site": site_text(site),
            "inner": site.place == "inside",
            "removes": len(site.removed),
            "doubles": COPY in site.inserted,
            "added": site.inserted.lstrip(COPY),
        }
        for change, each in enumerate(changes)
        for number, site in enumerate(each.sites)
    ]
    return pl.DataFrame(rows, SITES)
