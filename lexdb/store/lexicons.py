"""Keeping lexicons, wug sets and their inventories."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexdb.errors import LexdbError
from lexdb.lexicon import COLUMNS, Lexicon
from lexdb.phonology.inventory import Inventory, Segment
from lexdb.phonology.syllables import constituents
from lexdb.store import schema
from lexdb.store.frames import add_columns, delete, free_name, identifier, insert, next_id, select

PACKED = ("base", "syllabified", "derived", "change")


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def listed(connection: Connection) -> dict[str, int]:
    """Each name's id."""
    query = "SELECT lexicon, lexicon_id FROM stored.lexicons WHERE listed ORDER BY lexicon_id"
    return dict(connection.execute(query).fetchall())


def save(
    connection: Connection,
    lexicon: Lexicon,
    source: str,
    replace: bool = False,
    tables: Mapping[str, pl.DataFrame] | None = None,
) -> None:
    """Store a lexicon, with any rows for other tables that belong to it, such as responses."""
    if lexicon.name in listed(connection) and not replace:
        raise LexdbError(f"{lexicon.name} exists. Choose another name, or add --replace.")
    inventory, lexicon_id = lexicon.inventory, next_id(connection, "lexicons", "lexicon_id")
    entries = lexicon.entries.with_columns(
        pl.col(PACKED).name.prefix("packed_"),
        inventory.unpacked(pl.col("base", "derived", "change")),
    ).drop("syllabified")
    tables = {"entries": entries, "syllables": _syllables(lexicon), **(tables or {})}
    # DuckDB cannot alter a table that its transaction has already changed.
    for table, rows in tables.items():
        add_columns(connection, table, rows)
    unlist(connection, lexicon.name)
    insert(
        connection,
        "lexicons",
        pl.DataFrame({"lexicon": lexicon.name, "kind": lexicon.kind, "source": source}),
        lexicon_id=lexicon_id,
        inventory_id=_save_inventory(connection, inventory),
        extras=lexicon.extras,
        illicit=list(lexicon.illicit),
        fingerprint=lexicon.fingerprint,
        listed=True,
        created=now(),
    )
    for table, rows in tables.items():
        insert(connection, table, rows, lexicon_id=lexicon_id)
    schema.define_views(connection)


def _syllables(lexicon: Lexicon) -> pl.DataFrame:
    syllables = lexicon.entries.drop_nulls("syllabified").select(
        "item", packed=pl.col("syllabified").str.split(" ")
    )
    syllables = syllables.with_columns(syllable=pl.int_ranges(1, pl.col("packed").list.len() + 1))
    syllables = syllables.explode("packed", "syllable")
    parts = (
        syllables.select(pl.col("packed").unique())
        .with_columns(parts=constituents(pl.col("packed"), lexicon.inventory))
        .unnest("parts")
        .with_columns(lexicon.inventory.unpacked(pl.col("onset", "nucleus", "coda")))
    )
    return syllables.join(parts, on="packed", maintain_order="left").drop("packed")


def _save_inventory(connection: Connection, inventory: Inventory) -> int:
    content = (inventory.features, inventory.segments, inventory.separator)
    fingerprint = hashlib.sha256(repr(content).encode()).hexdigest()
    present = select(connection, "SELECT * FROM stored.inventories")
    if not (same := present.filter(fingerprint=fingerprint)).is_empty():
        return int(same["inventory_id"][0])
    inventory_id = next_id(connection, "inventories", "inventory_id")
    insert(
        connection,
        "inventories",
        pl.DataFrame({"inventory": free_name(inventory.name, present["inventory"].to_list())}),
        inventory_id=inventory_id,
        feature_names=list(inventory.features),
        separator=inventory.separator,
        tokenizer=inventory.tokenizer.pattern,
        fingerprint=fingerprint,
    )
    segments = [
        {
            "position": position,
            "segment": segment.symbol,
            "ipa": segment.ipa,
            "role": segment.role,
            "sonority": segment.sonority,
            "feature_values": list(segment.values),
            "code": code,
            "aliases": [alias for alias, meant in inventory.aliases.items() if meant == code],
        }
        for position, (code, segment) in enumerate(inventory.by_code.items(), 1)
    ]
    rows = pl.DataFrame(
        segments, schema_overrides={"feature_values": pl.List(pl.Int32)} if segments else None
    )
    insert(connection, "segments", rows, inventory_id=inventory_id)
    return inventory_id


def load(connection: Connection, lexicon_id: int) -> Lexicon:
    [(name, kind, extras, illicit, inventory_id, inventory, features, separator)] = (
        connection.execute(
            """SELECT lexicon, kind, extras, illicit, inventory_id, inventory,
                  feature_names, separator
           FROM stored.lexicons JOIN stored.inventories USING (inventory_id)
           WHERE lexicon_id = ?""",
            [lexicon_id],
        ).fetchall()
    )
    rows = connection.execute(
        """SELECT segment, ipa, role, sonority, feature_values FROM stored.segments
           WHERE inventory_id = ? ORDER BY position""",
        [inventory_id],
    ).fetchall()
    segments = tuple(
        Segment(s, ipa, role, sonority, tuple(v)) for s, ipa, role, sonority, v in rows
    )
    columns = ", ".join(
        f"{identifier('packed_' + column if column in PACKED else column)} AS {identifier(column)}"
        for column in (*COLUMNS, *extras)
    )
    query = f"SELECT {columns} FROM stored.entries WHERE lexicon_id = $id ORDER BY item"
    entries = select(connection, query, id=lexicon_id).rechunk()
    inventory = Inventory(inventory, tuple(features), segments, separator)
    return Lexicon(name, inventory, entries, kind, tuple(illicit))


def rows_where(connection: Connection, table: str, lexicon_id: int, where: str) -> pl.DataFrame:
    """A lexicon's entries or responses that meet a user's SQL condition."""
    rows = schema.typed(connection, table, lexicon_id)
    try:
        return pl.DataFrame(connection.sql(rows).filter(where))
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        raise LexdbError(f"In the condition {where}: {error}") from None


def unlist(connection: Connection, name: str) -> None:
    """Take a lexicon's name away. Its data stays as long as a run was made from it."""
    connection.execute("UPDATE stored.lexicons SET listed = false WHERE lexicon = ?", [name])
    purge(connection)


def purge(connection: Connection) -> None:
    """Delete the unlisted lexicons and the inventories that nothing needs."""
    unneeded = {
        "lexicon_id": """SELECT lexicon_id FROM stored.lexicons WHERE NOT listed
                         EXCEPT SELECT unnest(test_ids || [lexicon_id]) FROM stored.runs""",
        "inventory_id": """SELECT inventory_id FROM stored.inventories
                           EXCEPT SELECT inventory_id FROM stored.lexicons""",
    }
    for column, query in unneeded.items():
        for (id_,) in connection.execute(query).fetchall():
            delete(connection, column, id_)
