"""Natural classes, as sets of conditions on features.

Each bit of an integer stands for one condition, such as `+long` or `height<=1`. A segment has the
bits of those that it meets, so the tightest class around some segments is the AND of theirs.
"""

import re
from functools import cache, lru_cache

from lexdb.phonology.inventory import Inventory


def feature_names(inventory: Inventory) -> list[str]:
    """The features as patterns write them, without what would end a token."""
    return [re.sub(r"[\s\[\]\\,<>=]|^[-+−]", "_", name) for name in inventory.features]


def bits(number: int) -> list[int]:
    return [at for at in range(number.bit_length()) if number >> at & 1]


class NaturalClasses:
    """An inventory's conditions. A feature's scale runs from 0 to its highest value."""

    def __init__(self, inventory: Inventory) -> None:
        self.conditions: list[str] = []
        self.met = dict.fromkeys(inventory.by_code, 0)
        for at, name in enumerate(feature_names(inventory)):
            values = {code: s.values[at] for code, s in inventory.by_code.items()}
            levels = sorted({0, *filter(None, values.values())})
            binary = levels == [0, 1]
            # Tighter bounds come first, which makes descriptions prefer them.
            for low in levels[:0:-1]:
                meeting = [code for code, v in values.items() if v is not None and v >= low]
                self._add(f"+{name}" if binary else f"{name}>={low}", meeting)
            for high in levels[:-1]:
                meeting = [code for code, v in values.items() if v is not None and v <= high]
                self._add(f"-{name}" if binary else f"{name}<={high}", meeting)
        self.shortest = cache(self._shortest)

    def _add(self, condition: str, meeting: list[str]) -> None:
        for code in meeting:
            self.met[code] |= 1 << len(self.conditions)
        self.conditions.append(condition)

    def members(self, conditions: int) -> str:
        return "".join([code for code, met in self.met.items() if not conditions & ~met])

    def describe(self, conditions: int) -> str:
        text = " ".join(self.conditions[at] for at in self.shortest(conditions))
        return "[" + re.sub(r"(?<!\S)(\S+)>=(\d+) \1<=\2(?!\S)", r"\1=\2", text) + "]"

    def _shortest(self, conditions: int) -> list[int]:
        """The fewest of the conditions that still shut out every other segment."""
        failures = {conditions & ~met for met in self.met.values()} - {0}
        # Breadth first, each time choosing among the ways to shut out the hardest segment left.
        choices = {0: sorted(sorted(failures), key=int.bit_count)}
        while all(choices.values()):
            longer = {}
            for chosen, failures_left in choices.items():
                options = failures_left[0]
                while options:
                    option = options & -options
                    options ^= option
                    if chosen | option not in longer:
                        rest = [failed for failed in failures_left if not failed & option]
                        if not rest:
                            return bits(chosen | option)
                        longer[chosen | option] = rest
            choices = longer
        return []


@lru_cache(maxsize=4)
def natural_classes(inventory: Inventory) -> NaturalClasses:
    return NaturalClasses(inventory)
