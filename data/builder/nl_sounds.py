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
a a A ; @ E e O ) <   aa a A>a   ae ; e   ai aj Aj ; e ) E K   au M ; o O   aw ; < O   ay ; e Aj aj
b b p ; 0   bb b p   c k s ; S tS z   cc k   ch x G>x ; S tS k   chg x>x-G G>x-G   ci ; S
ck k g>k   d d t ; 0   dd d t   dg ; _   dj ; _   dt t   e e E @ ; I i ) 0 * } A   ea ; i e E I
eau ; o   ee e ; i E>e @>e I>e   ei K ; e E   er ; e   eu | ; L * } Lj   ew ; ju u   ey ; i e
f f v>f   ff f   fv f>f-v v>f-v   g G x>G ; g Z _ k S 0   gg G x>G ; g   gn ; nj   h h ; 0
i i I @ j ; Aj aj K } E   ie i ; I>i j@ ij@ ijE i@ iE   ij K ; @ i   il ; j   ill ; j   j j ; Z _ S
k k g>k ; 0   kk k   l l ; 0 j   ll l ; j lj   m m ; n>m   mm m   n n N m>n ; 0 nj   ng N   nj ; n
nn n   o o O ; < @ u }   oa ; o < O   oe u ; o   oeu ; | *   oi oj Oj ; wa wA   oo o ; u O>o <
ou M ; u o O < }   ow ; o M   p p b>p ; 0   pb b>p-b   ph f   pp p   q k   qu ; k   r r ; 0   rr r
s s z ; S Z 0   sch ; s S   schr ; sr>sxr   sh S   si ; S Z   sj S   ss s ; S   stz s>st-z
sz s>s-z z>s-z   t t d>t ; s ts>s S tS 0   td d>t-d   th t   ti ; S tS   tj ; tS   tt t
u y } ; u w @ ju | *   ue ; y u   ui L ; wi   uu y   v v f>v   w w ; 0 v>w u>w   x ks ; gz s 0
y i I j ; K Aj aj   z z s>z ; ts dz 0   zz z ; ts dz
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
        long, short = closed[1].replace("u", "y"), closed[1].upper().replace("U", "}")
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
