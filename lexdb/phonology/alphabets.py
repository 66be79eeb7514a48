"""Inventories of letters, which unlike those of sounds are open: a new word may bring a new letter.

An unseen letter is packed as itself. It has no features, and equals no segment of the inventory.
"""

import unicodedata

from lexdb.phonology.inventory import Inventory

SPACE = "_"
VOWELS = "aeiouyæøœıəɛɔαεηιουωаеиоуыэюяієაეიოუաեէըիոօ"  # Latin, Greek, Cyrillic, Georgian, Armenian
# The notation of changes keeps three characters for itself, so these are packed as lookalikes.
LOOKALIKES = str.maketrans("…·×", "⋯‧✕")


def is_alphabet(inventory: Inventory) -> bool:
    """Whether the segments are letters, of which none is known to stand for a sound."""
    letters = (each for each in inventory.segments if each.role in ("vowel", "consonant"))
    return inventory.features[:1] == ("syllabic",) and not any(each.ipa for each in letters)


def pack_letters(alphabet: Inventory, text: str) -> str:
    """Pack a word letter by letter. A space, a hyphen and a full stop are letters too."""
    codes = alphabet.aliases
    letters = alphabet.tokenizer.findall(unicodedata.normalize("NFC", text).replace(" ", SPACE))
    return "".join(codes.get(each, "").strip() or each.translate(LOOKALIKES) for each in letters)


def unseen(inventory: Inventory, word: str) -> list[str]:
    """The letters of a packed word that the inventory lacks."""
    return [code for code in dict.fromkeys(word) if code != " " and code not in inventory.by_code]


def repacked(word: str, source: Inventory, target: Inventory) -> str:
    """A word that is packed for one inventory, packed for another."""
    if is_alphabet(target):
        return pack_letters(target, source.unpack(word.replace(" ", "")).replace(" ", ""))
    return target.parse(source.unpack(word))
