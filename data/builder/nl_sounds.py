"""Dutch dictionary IPA to DISC, checked against the spelling and tidied by it."""

import re
from functools import cache

from . import sources
from .syllables import Phonotactics

VOWELS = "IEAO}@iyue|oaKLM)*<"
V = f"[{re.escape(VOWELS)}]"
C = f"[^{re.escape(VOWELS)}'-]"
DUTCH = Phonotactics(
    VOWELS,
    checked="IEAO}",
    onset="[^'.-]|[pbkgfvxG][lr]|[td][rwj]|[pbkfv]j|[kGgx]n|[kzZS]w|wr|ts|ps|sf|S[lmnrpt]"
    "|s([lmnjw]|[ptkx]r?|pl|k[lw])",
)
DEVOICED = str.maketrans("bdgvzZG", "ptkfsSx")

IPA = {
    **dict.fromkeys(["ɛi", "ɛɪ", "ɛj", "æi", "ɛːi", "ɛːɪ"], "K"),
    **dict.fromkeys(["œy", "œʏ", "œi", "œɪ"], "L"),
    **dict.fromkeys(["ɑu", "ɔu", "ɑʊ", "ɔʊ", "ɑw", "au"], "M"),
    **{"ɛː": ")", "œː": "*", "ɔː": "<", "dʒ": "_", "c": "tj", "ɲc": "ntj", "ɲ": "nj", "ʦ": "ts"},
    **{"sʲ": "S", "zʲ": "Z", "ʲ": "j", "ˈ": "-'"},
    **dict(zip("ɪɛεæɑɔʏœøəǝʊɡŋʃʒɣχçʝɦʋβɫɾɹʀʁɱ", "IEEEAO}}|@@ugNSZGxxGhwwlrrrrm", strict=True)),
    **dict.fromkeys("ˌ.ʔ·", "-"),
    **dict.fromkeys("ːˑ:ᵊ\u032f\u031e\u031d\xad", ""),
}

# How letters may sound: usual readings, then after `;` those of loans and casual speech.
# `heard>kept` undoes assimilation and slips, which the dictionary records only now and then.
READINGS = """
a a A ; @ E e O ) <   aa a A>a   e e E @ ; I i ) 0 * } A   ee e ; i E>e @>e I>e   i i I @ j ; Aj aj K } E
ie i ; I>i j@ ij@ ijE i@ iE   o o O ; < @ u }   oo o ; u O>o <   u y } ; u w @ ju | *
uu y   y i I j ; K Aj aj   oe u ; o   eu | ; L * } Lj   ui L ; wi   ei K ; e E   ij K ; @ i
ou M ; u o O   au M ; o O   ai aj Aj ; e ) E K   oi oj Oj ; wa wA   ay ; e Aj aj   ey ; i e
ea ; i e E I   oa ; o   eau ; o   ue ; y u   ae ; e   oeu ; | *   er ; e   ow ; o M   ew ; ju u
b b p ; 0   c k s ; S tS z   d d t ; 0   f f v>f   g G x>G ; g Z _ k S 0   h h ; 0
j j ; Z _ S   k k g>k ; 0   l l ; 0 j   m m ; n>m   n n N m>n ; 0 nj   p p b>p ; 0
q k   r r ; 0   s s z ; S Z 0   t t d>t ; s ts>s S tS 0   v v f>v   w w ; 0 v>w u>w   x ks ; gz s 0
z z s>z ; ts dz 0   ch x G>x ; S tS k   sch ; s S   schr ; sr>sxr   ng N   nj ; n   sj S   sh S   tj ; tS
th t   ph f   ck k g>k   dt t   gn ; nj   ll ; j lj   ill ; j   il ; j   dj ; _   dg ; _   qu ; k
bb b p   cc k   dd d t   ff f   gg G x>G ; g   kk k   mm m   nn n   pp p   rr r   ss s ; S
tt t   zz z ; ts dz   ll l   ti ; S tS   si ; S Z   ci ; S   aw ; < O   oa ; < O   ou ; < }
pb b>p-b   td d>t-d   sz s>s-z z>s-z   stz s>st-z   fv f>f-v v>f-v   chg x>x-G G>x-G
"""
PLAIN = str.maketrans("àáâäèéêëíîïóôöúûüçñ", "aaaaeeeeiiiooouuucn")
ADDED = {"j": "j", "w": "w", "@": "", "t": "", "p": ""}  # glides stay, other intrusions go


@cache
def _readings() -> dict[str, list[tuple[str, str, int]]]:
    table: dict[str, list[tuple[str, str, int]]] = {}
    for entry in re.split(r"\s{3}|\n", READINGS.strip()):
        letters, *readings = entry.split()
        for place, reading in enumerate(readings):
            heard, _, kept = reading.strip("0").partition(">")
            table.setdefault(letters, []).append((heard, kept or heard, ";" in readings[:place]))
    return table


def to_disc(word: str, ipa: str) -> str | None:
    """An entry in DISC, or None where it is not a dictionary's or has no usable stress."""
    # A quarter of the rows are eSpeak's guesses. It puts stress marks directly before the vowel,
    # and never writes a, e or o without a length mark.
    synthetic = re.search("[^aeiouyɑɛɪɔʏəøœː.][ˈˌ][aeiouyɑɛɪɔʏəøœ]", ipa) and not re.search(
        "[aeo](?![ːʊɪ])|[ˈˌ][^aeiouyɑɛɪɔʏəøœ]|[(.]", ipa
    )
    if synthetic or re.search("[ɵʌ ]", ipa):
        return None
    ipa = ipa.replace("(n)s", "ns")  # other optional sounds are dropped
    symbols = "|".join(map(re.escape, sorted(IPA, key=len, reverse=True)))
    sounds = re.sub(symbols, lambda match: IPA[match[0]], re.sub(r"\(.*?\)", "", ipa))
    sounds = re.sub("k([-']+)s", r"\1ks", sounds) if "x" in word else sounds
    if re.search("aai|ooi|oei|[ei]euw", word):  # these end in a glide, not in another syllable
        sounds = re.sub("(?<=[ei])uw?", "w", re.sub("(?<=[aou])[iI]j?", "j", sounds))
    sounds = re.sub(r"([aeo])\1", r"\1", sounds)  # length typed as in the spelling
    full = [vowel for vowel in sounds if vowel in VOWELS and vowel != "@"]
    if "'" not in sounds and len(full) == 1:
        sounds = sounds.replace(full[0], "'" + full[0])
    before, mark, after = sounds.partition("'")
    stressed = next((sound for sound in after if sound in VOWELS), "@")
    return before + mark + after.replace("'", "") if stressed != "@" else None


def align(word: str, sounds: str, hyphens: list[int]) -> tuple[int, str]:
    """How badly the sounds fit the spelling, and the tidied sounds with `.` at hyphens."""
    letters = word.translate(PLAIN)

    @cache
    def rest(i: int, j: int) -> tuple[int, str]:
        if (i, j) == (len(letters), len(sounds)):
            return 0, ""
        sound = sounds[j : j + 1]
        if sound in ("-", "'"):
            steps = [(0, 1, 0, sound)]
        else:
            steps = [(0, 1, 1, ADDED[sound])] if sound in ADDED else []
        for size in range(1, min(4, len(letters) - i) + 1):
            hyphen = "." * any(i <= place < i + size for place in hyphens)
            steps += [
                (size, len(heard), cost, kept and hyphen + kept)
                for heard, kept, cost in _readings().get(letters[i : i + size], [])
                if sounds.startswith(heard, j)
            ]
        options = [(cost, kept, rest(i + di, j + dj)) for di, dj, cost, kept in steps]
        return min(
            ((cost + later, kept + tail) for cost, kept, (later, tail) in options),
            default=(99, ""),
            key=lambda option: option[0],
        )

    return rest(0, 0)


def tidy(word: str, sounds: str) -> str:
    """Syllabify, and settle what the dictionary writes in several ways."""
    if word.endswith("en") and sounds.endswith("@"):
        sounds += "n"
    if word.endswith("le"):
        sounds = re.sub(f"(?<={C})l$", "@l", sounds.replace(".l", "l"))
    if re.search("oor|ore", word):
        sounds = re.sub(r"<(?=\.?r)", "o", sounds)
    sounds = re.sub(r"i([.']?)N", r"I\1N", re.sub(r"a([.']?)N(?=$|.?@)", r"A\1N", sounds))
    # One vowel letter in a closed last syllable is short, though often typed as the long symbol.
    if closed := re.search("[^aeiouyé]([aeiou])(?!sch)[^aeiouyéëjw]+$", word):
        long, short = dict(zip("aeiou", ["aA", "eE", "iI", "oO", "y}"], strict=True))[closed[1]]
        sounds = re.sub(f"{long}(?={C}+$)", short, sounds)
    sounds = re.sub(f"([ie][-.']*)(?={V})", r"\1j", sounds)
    sounds = re.sub(rf"(?<={V})([jwSZ])\.('?)(?={V})", r".\2\1", sounds)
    coda = f"{C}+(?=-|$)"
    return re.sub(coda, lambda match: match[0].translate(DEVOICED), DUTCH.syllabify(sounds))


@cache
def transcribe(word: str) -> str | None:
    """The dictionary entry that fits the spelling best, unless the review replaced it."""
    if word in (corrected := sources.corrections("nl", "base")):
        return corrected[word]
    options = []
    for ipa in sources.dutch_ipa().get(word, []):
        if sounds := to_disc(word, ipa):
            cost, kept = align(word, sounds, sources.hyphenation(word))
            if cost <= 2 + len(word) // 3 and re.search(f"'.*{V}", kept):
                regional = len(re.findall("[χɦβɫɾʲçʝæ\u032f]", ipa))
                options.append((cost, regional, tidy(word, kept)))
    return min(options, key=lambda option: option[:2])[2] if options else None
