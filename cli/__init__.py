"""The command line. Each command parses its arguments, calls one library method and shows it."""

import atexit
import gc
import logging
import os
import pkgutil
import signal
import sys
import threading
from functools import wraps
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, cast

import typer

import lexdb

from . import commands
from .options import Command
from .output import Messages, say

PANELS = ("Ask about words", "Run learners", "Compare with people", "Data and the store")
INTERRUPTED, BROKEN_PIPE = 130, 141

_interrupted = threading.Event()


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


def _guarded(command: Command) -> Command:
    """End on Ctrl-C or a closed pipe as shell tools do, before Typer gives it its own meaning."""

    @wraps(command)
    def guarded(**arguments: object) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            os._exit(BROKEN_PIPE)
        except BaseException as error:
            # DuckDB and Polars wrap an interrupt in errors of their own.
            if not (_interrupted.is_set() or isinstance(error, KeyboardInterrupt)):
                raise
            say("Interrupted. What was finished is stored, and the same command resumes a run.")
            os._exit(INTERRUPTED)  # without waiting for the threads that are still computing

    return guarded


def _interrupt(*_: object) -> None:
    _interrupted.set()
    raise KeyboardInterrupt


def application() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    modules = {name: import_module(f"{commands.__name__}.{name}") for name in names}
    for name, module in sorted(modules.items(), key=lambda named: PANELS.index(named[1].PANEL)):
        app.command(name.rstrip("_"), rich_help_panel=module.PANEL)(_guarded(getattr(module, name)))
    return app


def main() -> None:
    log = logging.getLogger("lexdb")
    log.setLevel(logging.INFO)
    log.handlers = [Messages()]
    gc.set_threshold(200_000)  # importing makes many objects and little garbage
    atexit.register(gc.freeze)  # nor is any worth collecting on the way out
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    signal.signal(signal.SIGINT, _interrupt)
    try:
        " ".join(sys.argv).encode()  # refuses bytes that are no text
        application()(prog_name="lexdb")
    except (lexdb.LexdbError, OSError, UnicodeError) as error:
        say(f"lexdb: {error}")
        sys.exit(getattr(error, "exit_code", 1))
