"""Writing segments and changes in the pattern notation, so that they read back the same."""

import re

from lexdb.phonology.inventory import Inventory

NOTHING, ARROW = "∅", "→"
OPERATOR = re.compile(r"(?:[/XY∅→]|->|(?:syllables|stress)[<>=].*)$")


def token(text: str) -> str:
    """Segments as one token, escaped where they would read as something else."""
    escaped = re.sub(r"[\s\[\]\\#_]", r"\\\g<0>", text)
    return "\\" + escaped if OPERATOR.match(escaped) else escaped


def tokens(inventory: Inventory) -> dict[str, str]:
    """The token for each code."""
    return {code: token(segment.symbol) for code, segment in inventory.by_code.items()}


def write_string(packed: str, inventory: Inventory) -> str:
    """What a rule removes or inserts: one token, unless its segments would run together."""
    symbols = [inventory.by_code[code].symbol for code in packed]
    if not inventory.separator and inventory.tokenizer.findall("".join(symbols)) == symbols:
        return token("".join(symbols)) or NOTHING
    return " ".join(map(token, symbols)) or NOTHING


def write_change(removed: str, inserted: str, inventory: Inventory) -> str:
    return f"{write_string(removed, inventory)} {ARROW} {write_string(inserted, inventory)}"
