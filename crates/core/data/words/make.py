"""Writes the lists of this folder: python make.py SCOWL WORDNET SPACY_LOOKUPS_WHEEL WORDFREQ_WHEEL (needs msgpack).

Debian's scowl and wordnet-base install the two folders as /usr/share/dict/scowl and /usr/share/wordnet.
"""

import gzip
import json
import math
import re
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

import msgpack

HERE = Path(__file__).parent
SCOWL, WORDNET, SPACY, WORDFREQ = map(Path, sys.argv[1:])

# The share of its uses that must have a capital. A word that is also in the dictionary needs more.
CAPITALS_OF_A_NAME = 0.7
CAPITALS_OF_A_NAME_AND_WORD = 0.8
RAREST_NAME = math.exp(-18)
# In centibels below a frequency of 1: once in ten million words.
RAREST_FRENCH_WORD = 700
# As in analysis/lists.rs.
FILTER_PROBES = 5


def is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha()


def scowl(classes: str, rarest: int) -> set[str]:
    words: set[str] = set()
    for path in SCOWL.iterdir():
        found = re.fullmatch(rf"(?:english|american|british)-(?:{classes})\.(\d+)", path.name)
        if found and int(found[1]) <= rarest:
            words.update(filter(is_plain, path.read_text(encoding="utf-8").split()))
    return words


def synsets(part: str) -> dict[str, tuple[list[str], list[list[str]]]]:
    """By offset, the words of each synset and its pointers."""
    found = {}
    for line in (WORDNET / f"data.{part}").read_text().splitlines():
        if not line.startswith(" "):
            fields = line.split("|")[0].split()
            end = 4 + 2 * int(fields[3], 16)
            pointers = [fields[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
            found[fields[0]] = ([word.split("(")[0] for word in fields[4:end:2]], pointers)
    return found


SYNSETS = {letter: synsets(part) for letter, part in zip("nvar", ["noun", "verb", "adj", "adv"], strict=True)}


def names() -> list[str]:
    with zipfile.ZipFile(SPACY) as wheel:
        logs = json.loads(gzip.decompress(wheel.read("spacy_lookups_data/data/en_lexeme_prob.json.gz")))
    uses = {word: math.exp(log) for word, log in logs.items() if is_plain(word)}
    capitalised: dict[str, float] = defaultdict(float)
    for word, share in uses.items():
        if not word.islower():
            capitalised[word.lower()] += share
    words = {word for word in scowl("words", 70) if word.islower()}
    proper = {word.lower() for word in scowl("upper|proper-names", 80)}
    usual = {word.lower() for word in scowl("upper|proper-names", 70) if word.istitle()}

    found = {word for word in usual if word not in words and word not in uses and len(word) > 3}
    for word, share in capitalised.items():
        capitals = share / (share + uses.get(word, 0))
        is_name = capitals > CAPITALS_OF_A_NAME and word not in words
        is_both = capitals > CAPITALS_OF_A_NAME_AND_WORD and word in proper
        if len(word) > 2 and (share > RAREST_NAME or word in usual) and (is_name or is_both):
            found.add(word)

    # "French" has a capital and names nothing. Nor does "CEO", which shows it by having a plural.
    adjectives = {word.lower() for synset, _ in SYNSETS["a"].values() for word in synset if word.istitle()}
    countable = {word for word in found if uses.get(word.upper() + "s", 0) > 0.02 * capitalised[word]}
    plurals = {word + "s" for word in countable if uses[word.upper() + "s"] > 0.5 * capitalised[word + "s"]}
    # The counts are of writing on the web, where a drawn-out "Sooo" opens sentences and curses are shouted.
    found = {word for word in found if not re.search(r"(.)\1\1", word)}
    found = {word for word in found if word in proper or not re.search("fuck|shit|cunt|nigg|fag", word)}
    return sorted(found - adjectives - {word + "s" for word in adjectives} - countable - plurals)


def opposites() -> list[str]:
    found: dict[str, set[str]] = defaultdict(set)
    for part in SYNSETS.values():
        for synset, pointers in part.values():
            for _, offset, letter, places in (pointer for pointer in pointers if pointer[0] == "!"):
                source, target = bytes.fromhex(places)
                one = synset[source - 1]
                other = SYNSETS[letter][offset][0][target - 1]
                if all(is_plain(word) and word.islower() for word in (one, other)) and one != other:
                    found[one].add(other)
                    found[other].add(one)
    return [" ".join([word, *sorted(found[word])]) for word in sorted(found)]


def irregular_forms() -> list[str]:
    """Each form with its bases, less those that the rules of spelling give."""
    common = scowl("words", 50)
    found: dict[str, set[str]] = defaultdict(set)
    for part in ("noun", "verb"):
        for form, *bases in map(str.split, (WORDNET / f"{part}.exc").read_text().splitlines()):
            for base in bases:
                is_regular = re.fullmatch(rf"{base}{base[-1]}(ed|ing)|{base[:-1]}ie[sd]|{base}d", form)
                if form in common and base in common and form != base and not is_regular:
                    found[form].add(base)
    return [" ".join([form, *sorted(found[form])]) for form in sorted(found)]


def english_words() -> set[str]:
    words = {word for word in scowl("words", 80) if word.islower()}
    for part in SYNSETS.values():
        words.update(word.lower() for synset, _ in part.values() for word in synset if is_plain(word))
    return words


def french_words() -> set[str]:
    with zipfile.ZipFile(WORDFREQ) as wheel:
        bands = msgpack.unpackb(gzip.decompress(wheel.read("wordfreq/data/large_fr.msgpack.gz")))[1:]
    return {word for band in bands[: RAREST_FRENCH_WORD + 1] for word in band}


def bloom_filter(words: set[str], size: int) -> bytes:
    """Of `size` bits. A plural is left to be found by its singular."""
    bits = bytearray(size // 8)
    # "Less" stays, since "les" is itself left out for "le".
    plurals = {word for word in words if word.endswith("s") and not word.endswith("ss") and word[:-1] in words}
    for word in words - plurals:
        state = 0xCBF29CE484222325
        for byte in word.encode():
            state = (state ^ byte) * 0x100000001B3 % 2**64
        for probe in range(FILTER_PROBES):
            bit = ((state >> 32) + probe * (state % 2**32 | 1)) % size
            bits[bit // 8] |= 1 << bit % 8
    return bytes(bits)


for name, lines in [("names", names()), ("opposites", opposites()), ("irregular", irregular_forms())]:
    (HERE / f"en-{name}.txt").write_text("".join(f"{line}\n" for line in lines))
(HERE / "en-dictionary.bin").write_bytes(bloom_filter(english_words(), 1 << 21))
(HERE / "fr-dictionary.bin").write_bytes(bloom_filter(french_words(), 1 << 20))
