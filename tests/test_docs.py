"""Every example in the manual runs, every link leads somewhere, and the references are fresh."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lexdb
from docs.reference import PAGES

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python|sql|r)\n(.*?)^```", re.M | re.S)


def examples(page):
    return EXAMPLE.findall(page.read_text("utf-8"))


@pytest.mark.parametrize("page", [*filter(examples, MANUAL)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LEXDB_DB", raising=False)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        elif language == "sql":
            assert len(lexdb.open().sql(code)), code
        elif language == "r":
            if subprocess.getstatusoutput("Rscript -e 'library(duckdb)'")[0]:
                pytest.skip("R with duckdb is not installed; the examples before it ran")
            subprocess.run(["Rscript", "-e", code], check=True)
        else:
            ran = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert ran.returncode == 0, f"{code}\n{ran.stderr}"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = MANUAL[0].read_text("utf-8")
    assert [page.name for page in MANUAL[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("page", PAGES)
def test_the_reference_is_fresh(page):
    assert (ROOT / "docs" / page).read_text("utf-8") == PAGES[page](), "Run: make reference"
