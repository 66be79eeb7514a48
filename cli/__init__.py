"""The command line. Each command calls the workbench and shows what comes back."""

import atexit
import errno
import gc
import logging
import os
import pkgutil
import signal
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, cast

import typer

import lexdb

from . import commands
from .options import Command
from .output import Messages, say
from .wording import for_shell

BROKEN_PIPE = 141
SIGNALLED = 128  # plus the signal's number is the exit code, as in shells

_signals: list[int] = []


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


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """End on Ctrl-C or a closed pipe as shell tools do, before Typer gives it its own meaning."""

    @wraps(command)
    def guarded(**arguments: object) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except BaseException as error:
            if _is_broken_pipe(error):
                os._exit(BROKEN_PIPE)
            # DuckDB and Polars wrap an interrupt in errors of their own.
            if not (_signals or isinstance(error, KeyboardInterrupt)):
                raise
            say("Interrupted. What was finished is stored, and the same command resumes a run.")
            # This does not wait for the threads that are still computing.
            os._exit(SIGNALLED + (_signals[0] if _signals else signal.SIGINT))

    return guarded


def _is_broken_pipe(error: BaseException) -> bool:
    on_windows = os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL
    return on_windows or isinstance(error, BrokenPipeError)


def _interrupt(number: int, _: object) -> None:
    """Unwind on any request to end, so that drafts and half-made copies are removed."""
    _signals.append(number)
    raise KeyboardInterrupt


def application(arguments: Sequence[str] = ()) -> typer.Typer:
    """The commands, or only the one that the `arguments` begin with, which is quicker.

    Their help goes into whichever learner the `arguments` name.
    """
    typed = {argument.removeprefix("--learner=") for argument in arguments}
    app = typer.Typer(
        no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    names = [name for name in names if name.rstrip("_") in arguments[:1]] or names
    found: list[Command] = [getattr(import_module(f"{commands.__name__}.{n}"), n) for n in names]
    for each in sorted(found, key=lambda each: commands.PANELS.index(each.panel)):
        app.command(each.name, rich_help_panel=each.panel)(_guarded(each.callback(typed)))
    return app


def main() -> None:
    log = logging.getLogger("lexdb")
    log.setLevel(logging.INFO)
    log.handlers = [Messages()]
    gc.set_threshold(200_000)  # importing makes many objects and little garbage
    atexit.register(gc.freeze)  # nor is any worth collecting on the way out
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or NumPy's idle threads spin for 0.1 s
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        " ".join(sys.argv).encode()  # refuses bytes that are no text
        # On Windows, Typer would otherwise expand the * and % of patterns and queries.
        application(sys.argv[1:])(prog_name="lexdb", windows_expand_args=False)
    except lexdb.LexdbError as error:
        say(f"lexdb: {error.message.worded(for_shell)}")
        sys.exit(error.exit_code)
    except (OSError, UnicodeError) as error:
        say(f"lexdb: {error}")
        sys.exit(1)
