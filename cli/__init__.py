"""The command line. Each command parses its arguments, calls one library method and shows it."""

import logging
import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

import lexdb

from . import commands
from .output import Messages, printable

PANELS = ("Ask about words", "Run learners", "Compare with people", "Data and the store")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"lexdb {lexdb.__version__}")
        raise typer.Exit


def _root(
    db: Annotated[
        str | None, typer.Option(metavar="PATH", help="The store, for any command.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Model how people inflect words. Lexicons, rules and predictions stay in one DuckDB file.

    Try: lexdb rules nl-diminutive bloem
    """
    if db:
        os.environ["LEXDB_DB"] = db


def application() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    modules = {name: import_module(f"{commands.__name__}.{name}") for name in names}
    for name, module in sorted(modules.items(), key=lambda named: PANELS.index(named[1].PANEL)):
        app.command(name.rstrip("_"), rich_help_panel=module.PANEL)(getattr(module, name))
    return app


def main() -> None:
    log = logging.getLogger("lexdb")
    log.setLevel(logging.INFO)
    log.handlers = [Messages()]
    try:
        application()(prog_name="lexdb")
    except lexdb.LexdbError as error:
        print(f"lexdb: {printable(str(error), lines=True)}", file=sys.stderr)
        sys.exit(error.exit_code)
