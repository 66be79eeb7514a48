"""Data moves one way, and a command loads only what it needs."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"errors"},
    {"phonology"},
    {"lexicon"},
    {"spelling"},
    {"words", "responses"},
    {"learners"},
    {"formats", "store"},
    {"experiments"},
    {"workbench"},
    {"tui", "cli"},
]
LIBRARY = sorted(
    path for path in (ROOT / "lexdb").rglob("*.py") if path != ROOT / "lexdb/__init__.py"
)
HEAVY = {"numba", "scipy", "matplotlib", "textual", "pandas", "distributed"}


def nodes(path):
    return ast.walk(ast.parse(path.read_text("utf-8")))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def level(name):
    return next((at for at, layer in enumerate(LAYERS) if name in layer), -1)


def test_the_library_imports_only_earlier_layers():
    for path in LIBRARY:
        own = path.relative_to(ROOT / "lexdb").parts[0].removesuffix(".py")
        assert level(own) >= 0, f"{own} has no layer"
        for package, *inner in imports(path):
            if package == "lexdb" and inner and inner[0] != own:
                assert level(inner[0]) < level(own), f"{path} imports {inner[0]}"


def test_the_library_never_prints_or_imports_an_interface():
    for path in LIBRARY:
        assert not {name for name, *_ in imports(path)} & {"typer", "rich", "textual"}, path
        assert not any(isinstance(n, ast.Name) and n.id == "print" for n in nodes(path)), path


def test_every_package_is_shipped():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        "lexdb." + ".".join(path.parent.relative_to(ROOT).parts)
        for folder in ("lexdb", "cli", "tui", "sql")
        for path in (ROOT / folder).rglob("*.py")
    }
    assert {name.replace("lexdb.lexdb", "lexdb") for name in found} | {"lexdb.data"} == set(listed)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], HEAVY | {"duckdb", "polars", "numpy"}),
        (["sql", "FROM lexicons"], HEAVY),
        (["find", "nl-diminutive", "[+nasal] #"], HEAVY),
        (["rules", "nl-diminutive", "bloem"], HEAVY),
    ],
)
def test_quick_commands_load_nothing_heavy(arguments, unwanted, cli):
    assert cli(*arguments).code == 0
    code = "from lexdb.cli import main; main()"
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", code, *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    assert not {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()} & unwanted
