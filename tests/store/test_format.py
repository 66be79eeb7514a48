"""A store of format 1 must open, whole, in every release and from a DuckDB 1.x client."""

import json
import lzma
import os
import subprocess
from pathlib import Path

import pytest

import lexdb

FIXTURE = Path(__file__).with_name("format-1.duckdb.xz")
QUERIES = [
    "SELECT feature, round(gain_ratio, 9) FROM gain_ratios WHERE run = 'mbl' AND config = 1",
    """SELECT feature, value_a, value_b, round(distance, 9) FROM value_differences
       WHERE run = 'mbl' AND config = 1""",
    "SELECT pattern, form, scope, hits FROM rules_covering('nouns', '/''blum/')",
    "SELECT pattern, form, scope, hits FROM rules_covering('nouns', '/ˈknaːɣəm/')",
    "SELECT run, config, test, items, round(class_accuracy, 9) FROM scores",
    "SELECT run, item, participant, form, offered FROM trials",
]
OLD_CLIENT = """
import duckdb, json, sys
assert duckdb.__version__.startswith("1.")
store = duckdb.connect(sys.argv[1], read_only=True)
views = "SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal"
for (view,) in store.execute(views).fetchall():
    store.execute(f"SELECT * FROM {view} LIMIT 1").fetchall()
print(json.dumps([store.execute(f"{query} ORDER BY ALL").fetchall() for query in sys.argv[2:]]))
"""


@pytest.fixture
def released(tmp_path):
    path = tmp_path / "released.duckdb"
    path.write_bytes(lzma.decompress(FIXTURE.read_bytes()))
    return lexdb.open(path)


def test_a_released_store_opens_whole(released):
    recorded = released.sql("FROM row_counts")  # the user's own table, made with the store
    assert len(recorded) > 15
    for view, rows in recorded.rows():
        assert released.sql(f"SELECT count(*) FROM {view}").item() == rows, view


def test_a_released_store_takes_new_runs(released):
    before = released.scores("mbl")
    again = released.run("mbl", "nouns", name="again", holdout=0.2, test="wugs", k="1,7")
    assert again.drop("run").equals(before.drop("run"))


def test_a_duckdb_1_client_gets_the_same_answers(released):
    if not (python := os.environ.get("LEXDB_OLD_CLIENT")):
        pytest.skip("LEXDB_OLD_CLIENT does not name a Python with DuckDB 1.x")
    # Everything that the old client meets is then written by this lexdb: views, rows and file.
    released.sql("UPDATE stored.lexdb SET definitions = 'older'", write=True)
    bench = lexdb.open(released.store.path)
    bench.delete("run", "mbl")
    bench.run("mbl", "nouns", name="mbl", holdout=0.2, test="wugs")
    ours = [[list(row) for row in bench.sql(f"{query} ORDER BY ALL").rows()] for query in QUERIES]
    answer = subprocess.check_output([python, "-c", OLD_CLIENT, bench.store.path, *QUERIES])
    assert all(ours)
    assert json.loads(answer) == ours
