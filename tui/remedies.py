"""The library words its remedies for the command line. Here they are put for the screens."""

import re

from lexdb.learners import LEARNERS

FIELDS = {"holdout", "folds", "leave-one-out", "test", "group-by", "name", "seed"} | {
    setting.name.replace("_", "-") for learner in LEARNERS.values() for setting in learner.settings
}
PHRASES = {
    ", or add --replace": "",
    "add --write": "use lexdb sql --write in a shell",
    "Name it with --to": "End the file's name in one",
    "with run --test": "in a new run (F6)",
    "use run --test": "start a new run (F6)",
    "with run --size": "in a new run (F6), with a size",
    "Give yours with --rules FILE": "Name a file of yours in the setting rules",
    "Repeat its command": "Repeat its command, or start it again from F6,",
}
FLAG = re.compile(rf"(?<= )--({'|'.join(FIELDS)})(?![\w-])")


def reworded(error: str) -> str:
    for command_line, screen in PHRASES.items():
        error = error.replace(command_line, screen)
    if "\n" in error:  # it quotes the user's SQL, in which -- begins a comment
        return error
    return FLAG.sub(lambda flag: flag[1].replace("-", " "), f" {error}")[1:]
