"""The class and sound of a Dutch derived form, read off its attested spelling.

The sound is always the base's plus the change that the spelling shows. Two independent
dictionary entries would make differences between transcribers look like morphology.
"""

import re

from .nl_sounds import DEVOICED, DUTCH, PLAIN, VOWELS, C, V

GLIDES = {"i": "j", "e": "j", "u": "w", "y": "w", "M": "w"}
LONG = str.maketrans("AEIO}", "aeeoy")

# Endings of the two spellings, then a regex on the base's sound and what replaces it.
IRREGULAR_PLURALS = [
    ("heid", "heden", "Kt$", "ed@"),
    ("stad", "steden", "At$", "ed@"),
    ("lid", "leden", "It$", "ed@"),
    ("smid", "smeden", "It$", "ed@"),
    ("schip", "schepen", "Ip$", "ep@"),
    ("man", "lieden", "m.n$", "lid@"),
    ("man", "lui", "m.n$", "lL"),
    ("koe", "koeien", "$", "j@"),
    ("vlo", "vlooien", "$", "j@"),
    ("kalf", "kalveren", "f$", "v@r@"),
    ("lam", "lammeren", "$", "@r@"),
    ("ei", "eieren", "$", "@r@"),
    ("volk", "volkeren", "$", "@r@"),
    *((end, f"{end}deren", "$", "d@r@") for end in ("been", "hoen")),
    *((end, f"{end}eren", "At$", "ad@r@") for end in ("blad", "rad")),
    *((end, f"{end}eren", "t$", "d@r@") for end in ("kind", "lied", "goed", "rund", "gemoed")),
    ("cus", "ci", "k.s$", "si"),
    ("us", "i", ".s$", "i"),
    ("um", "a", ".m$", "a"),
    ("on", "a", ".n$", "a"),
    ("is", "es", ".s$", "Es"),
    ("ex", "ices", ".ks$", "isEs"),
    ("ix", "ices", ".ks$", "isEs"),
    ("men", "mina", ".n$", "ina"),
    ("ma", "mata", "$", "ta"),
    ("a", "ae", "a$", "e"),
    ("o", "i", "o$", "i"),
]


def plural_class(base: str, form: str) -> str | None:
    """en, s or other; None if the form does not have the shape of a plural of the base."""
    if form in (base + "s", base + "'s") or (form == base + "es" and base.endswith(("ch", "sh"))):
        return "s"
    opened = re.sub(r"([aeou])\1(?=[^aeiou]$)", r"\1", base)
    voiced = re.sub("f$", "v", re.sub("s$", "z", opened))
    stems = (base, base + base[-1], opened, voiced, re.sub("heid$", "hed", base))
    if base.endswith("e"):
        regular = form in (base + "n", base + "ën", base[:-1] + "ën")
    else:
        regular = form.translate(PLAIN) in [stem.translate(PLAIN) + "en" for stem in stems]
    return "en" if regular else "other" if _irregular(base, form) else None


def plural_sound(base: str, form: str, sound: str) -> str | None:
    if change := _irregular(base, form):
        result, changed = re.subn(*change, sound)
        return DUTCH.syllabify(result) if changed else None
    if plural_class(base, form) == "s":
        return _add_vowel(sound) + "s" if sound[-1] in "sS_" else sound + "s"
    if sound.endswith("@"):  # the n of the suffix is silent
        return sound
    # A consonant letter that is not doubled shows that a short vowel has become long.
    if form in (base + "en", base[:-1] + "zen", base[:-1] + "ven") and form[-3] != form[-4]:
        if re.search("[^aeou]o[rn]$", base):
            sound = re.sub(f"{V}(?=[rn]$)", "o", sound)
            sound = re.sub("'([^-]+-(?:.i-(?=j))?)([^-]+)$", r"\1'\2", sound)  # profes'soren
        elif re.search("(^|[^aeiou])[aeou][^aeiouxw]$", base):
            sound = re.sub(f"[AEO}}](?={C}$)", lambda vowel: vowel[0].translate(LONG), sound)
    letter = "" if form.endswith("ngen") else form[-3]
    voicing = {"d": "td", "b": "pb", "v": "fv", "z": "sz", "g": "xG"}.get(letter)
    if voicing and sound.endswith(voicing[0]):
        sound = sound[:-1] + voicing[1]
    return _add_vowel(sound)


def diminutives(base: str) -> dict[str, str]:
    """Every spelling that a diminutive of the base could have, with its class."""
    forms = {base + "je": "je", base + "tje": "tje", base + "'tje": "tje"}
    if re.search("[^aeiou][aoui]$|[aeiou][ao]$|é$", base):
        spelt_long = {"i": "ie", "é": "ee"}.get(base[-1], base[-1] * 2)
        forms[base[:-1] + spelt_long + "tje"] = "tje"
    elif not base.endswith("e"):
        forms |= {base + "etje": "etje", base + base[-1] + "etje": "etje"}
    if base.endswith("jongen"):
        forms[base[:-1] + "tje"] = "tje"
    if base.endswith(("m", "me")):
        forms[base + "pje"] = "pje"
    if base.endswith("ing"):
        forms[base[:-1] + "kje"] = "kje"
    if re.search("(blad|glas|gat|pad|vat|rad|lot|schip)$", base):
        forms[base[:-2] + base[-2].replace("i", "e") * 2 + base[-1] + "je"] = "je"
    return forms


def diminutive(base: str, form: str, sound: str) -> tuple[str, str]:
    """The class and sound. Where a last letter is silent, the class is the one that is heard."""
    suffix = diminutives(base)[form]
    if suffix == "etje":
        return suffix, f"{plural_sound(base, form.removesuffix('tje') + 'n', sound)}-tj@"
    if form == base + "je" and sound.endswith("@"):  # afficheje drops the schwa
        sound = re.sub("-([^-]*)@$", lambda last: last[1].translate(DEVOICED), sound)
    elif form == base + "je" and sound[-1] in VOWELS:  # depotje
        suffix = "tje"
    elif suffix == "tje" and sound.endswith("t"):  # parachutetje
        suffix = "je"
    elif suffix == "tje" and sound[-1] in "pkfsS":  # giraffetje
        return "etje", _add_vowel(sound) + "-tj@"
    elif suffix == "je" and form != base + "je":  # glaasje
        sound = sound[:-2] + sound[-2].translate(LONG) + sound[-1]
    elif form.endswith("jongetje"):
        sound = sound.removesuffix("n")
    if suffix == "je":
        return suffix, re.sub("t?$", r"-\g<0>j@", sound, count=1)
    return suffix, f"{sound}-{suffix[0]}j@"


def _irregular(base: str, form: str) -> tuple[str, str] | None:
    for old, new, pattern, replacement in IRREGULAR_PLURALS:
        if base.endswith(old) and form == base.removesuffix(old) + new:
            return pattern, replacement
    return None


def _add_vowel(sound: str) -> str:
    """Add a schwa, whose onset is the last consonant, or a glide after a vowel."""
    if sound[-1] in VOWELS:
        return sound + f"-{GLIDES.get(sound[-1], '')}@"
    return f"{sound[:-1]}-{sound[-1]}@"
