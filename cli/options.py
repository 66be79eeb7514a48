"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Collection
from functools import wraps
from typing import Annotated, Any, Literal

import typer

from lexdb.learners import LEARNERS
from lexdb.learners.declaration import Setting, as_typed

Command = Callable[..., None]
FormatName = Literal["table", "tsv", "csv", "json"]

Db = Annotated[
    str | None,
    typer.Option(metavar="PATH", help="The store. Default: LEXDB_DB, else lexdb.duckdb."),
]
Format = Annotated[FormatName, typer.Option("--format", help="How to write the rows.")]
LexiconName = Annotated[str, typer.Argument(help="A lexicon, such as nl-plural.")]
Word = Annotated[str, typer.Argument(help="A spelling, a /transcription/, or both: hond=/hOnt/.")]
Hide = Annotated[bool, typer.Option("--hide", help="Treat a known word as if it were new.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace what has this name.")]
Seed = Annotated[int, typer.Option(help="Seed for whatever is drawn at random.")]


def with_settings(*learners: str, only: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command an option for each setting of these learners, or of all.

    The command takes `**settings`, and receives those that were given.
    """
    users: dict[str, dict[str, Setting]] = {}
    for learner in learners or LEARNERS:
        for setting in LEARNERS[learner].settings:
            if not only or setting.name in only:
                users.setdefault(setting.name, {})[learner] = setting

    def decorate(command: Command) -> Command:
        @wraps(command)
        def given_only(**arguments: Any) -> None:
            command(**{k: v for k, v in arguments.items() if k not in users or v is not None})

        *own, _ = inspect.signature(command).parameters.values()
        parameters = [*own, *map(_parameter, users.values())]
        given_only.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        given_only.__annotations__ = {each.name: each.annotation for each in parameters}
        return given_only

    return decorate


def _parameter(by_learner: dict[str, Setting]) -> inspect.Parameter:
    setting = next(iter(by_learner.values()))
    choices = ("yes", "no") if isinstance(setting.default, bool) else setting.choices
    defaults = {learner: as_typed(each.default) for learner, each in by_learner.items()}
    default = ", ".join(f"{value} for {learner}" for learner, value in defaults.items())
    if len(set(defaults.values())) == 1:
        default = as_typed(setting.default)
    values = f" One of: {', '.join(choices)}." if choices else ""
    option = typer.Option(
        f"--{setting.name.replace('_', '-')}",
        help=f"{setting.help}{values} Default: {default}.",
        metavar="VALUES",
        rich_help_panel=f"Settings of {', '.join(by_learner)}",
        autocompletion=lambda: list(choices),
    )
    kind = Annotated[str | None, option]
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind
    )
