"""Makes this folder's data from Unicode CLDR and OpenCC.

npm install cldr-{core,rbnf,numbers-full,units-full,localenames-full}@48.2.0 opencc@1.4.2 --ignore-scripts
python make.py node_modules
"""

import json
import re
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Any

import rbnf

HERE = Path(__file__).parent
PACKAGES = Path(sys.argv[1])
# Lao is left out, since its rules spell Thai. Irish and Maltese are, since theirs do not read back.
LANGUAGES = """
    af am ar az be bg bs ca cs cy da de el eo es et fa fi fil fo fr gu he hi hr hu hy id is it ja ka kk km ko ky lb
    lt lv mk ms my ne nl nn no pl pt ro ru sk sl sq sr su sv sw ta th tr uk vi yue zh
""".split()  # noqa: SIM905
VARIANTS = {
    "de": ["CH"],
    "fa": ["AF"],
    "fr": ["BE", "CH"],
    "pt": ["PT"],
    "sr": ["Latn"],
    "yue": ["Hans"],
    "zh": ["Hant"],
}
# Their numbers stand inside words, so digits are spelt out instead, and a bare "hundred" is left alone.
SPELT = {"ja", "km", "ko", "my", "th", "yue", "zh"}
# Their own files list the units.
OWN_UNITS = {"da", "de", "es", "fr", "it", "nl", "pt", "tr", "vi"}

# How each ordinal is written in digits, by a word of its rule set's name. The first word that fits decides.
ROMANCE = {"masculine-plural": "#ºs", "feminine-plural": "#ªs", "feminine": "#ª", "": "#º"}
ORDINALS: dict[str, dict[str, str]] = {
    **{code: {"": "#."} for code in ["da", "de", "fi", "hr", "hu", "lb", "no", "pl", "sr", "tr"]},
    **{code: {"": "#e"} for code in ["af", "nl", "sv"]},
    **dict.fromkeys(["es", "it", "pt"], ROMANCE),
    "am": {"": "#ኛ"},
    "az": {"": "#ci"},
    "be": {"feminine": "#я", "neuter": "#е", "": "#ы"},
    "bg": {"feminine": "#а", "neuter": "#о", "": "#и"},
    "ca": {"masculine-plural": "#ns", "feminine-plural": "#es", "feminine": "#a", "": "#è"},
    "el": {"feminine": "#η", "neuter": "#ο", "": "#ος"},
    "eo": {"": "#a"},
    "fil": {"": "ika #"},
    "fr": {"plural": "#es", "": "#e"},
    "hi": {"oblique": "#वें", "feminine": "#वीं", "": "#वाँ"},
    "id": {"": "ke #"},
    "kk": {"": "#ші"},
    "ky": {"": "#чи"},
    "ms": {"": "ke #"},
}
# Names that Whisper and data sets use, and CLDR does not list.
MORE_NAMES = {
    "zh": "mandarin|putonghua|simplified chinese|traditional chinese",
    "es": "castilian|castellano",
    "ca": "valencian",
    "fa": "farsi",
    "ht": "haitian",
    "lb": "letzeburgesch",
    "my": "myanmar",
    "nn": "nynorsk",
    "nb": "bokmål|bokmal|norwegian bokmal",
    "pa": "panjabi",
    "ps": "pushto",
    "ro": "moldovan",
    "si": "sinhalese",
    "sl": "slovene",
    "bn": "bengali",
    "or": "oriya",
    "mi": "maori",
    "tl": "tagalog",
    "pcm": "naija",
}


def cldr(package: str, locale: str, name: str) -> Any:
    path = PACKAGES / package / "main" / locale / f"{name}.json"
    return json.loads(path.read_text())["main"][locale] if path.exists() else None


def ordinal_forms(code: str, sets: rbnf.Sets) -> dict[str, str]:
    """The digit form of each ordinal set, for the languages that have one."""
    names = [name for name in sets if name.startswith("%spellout-ordinal")]
    if code == "ru":
        text = (PACKAGES / "cldr-rbnf/rbnf/ru-OrdinalRules.txt").read_text()
        text = text.replace("-e;", "-е;")  # CLDR has a Latin e here.
        endings = dict(re.findall(r"%digits(\S+):\n-x.*\n0: =#,##0=-(\w+);", text))
        return {name: "#" + endings[name[9:]] for name in names if name[9:] in endings}
    forms = ORDINALS.get(code, {})
    return {name: next(form for word, form in forms.items() if word in name) for name in names if forms}


def grammar_of(code: str) -> tuple[rbnf.Grammar, dict[str, str], dict[str, list[str]]]:
    grammar = rbnf.Grammar()
    ordinals: dict[str, str] = {}
    special: dict[str, list[str]] = {}
    for locale in [code, *(f"{code}_{variant}" for variant in VARIANTS.get(code, []))]:
        sets, more = rbnf.read(PACKAGES / f"cldr-rbnf/rbnf/{locale}-SpelloutRules.txt")
        for key, texts in more.items():
            special.setdefault(key, []).extend(texts)
        classes = {name: "n" for name in sets if re.match("%spellout-(cardinal|numbering|construct)", name)}
        # The financial numerals of East Asia are everyday characters too.
        unused = "days|year|financial" if code in SPELT else "year"
        classes = {name: "n" for name in classes if not re.search(unused, name)}
        if code in {"yue", "zh"}:
            # CLDR counts with 〇, and running text has 零.
            sets = {"%spellout-cardinal": sets["%spellout-cardinal"], **sets}
        if code == "ko":
            sets = {"%spellout-cardinal-sinokorean": sets["%spellout-cardinal-sinokorean"], **sets}
            classes["%spellout-cardinal-native-attributive"] = "counted"
            del classes["%spellout-cardinal-native"], classes["%spellout-numbering"]
        for name, form in ordinal_forms(code, sets).items():
            classes[name] = ordinals.setdefault(form, f"o{len(ordinals)}")
        grammar.add(locale, sets, classes)
        # A year in hundreds, as "nineteen hundred and eighty", and not one in pairs.
        for rule in sets.get("%spellout-numbering-year", []):
            text = rbnf.renamed(rule, lambda _: "n").text
            if rule.low in range(1000, 2000) and rule.divisor == 100 and re.fullmatch(r"<n< ?\w+\[.*]", text):
                grammar.public.setdefault("year", []).append(replace(rule, low=1100, high=1999, text=text))
    return grammar, {name: form for form, name in ordinals.items()}, special


def scale_words(rules: list[rbnf.Rule]) -> dict[str, int]:
    """The words for a thousand and more that follow their number, with their count of zeros."""
    scales = {}
    for rule in rules:
        found = re.fullmatch(r"(?:<[%\w-]+<|\w+ ) ?([^<>=\[\] ]+)(\[.*])?", rule.text)
        if found and re.fullmatch("1000+", str(rule.divisor)) and ("<" in rule.text or rule.low == rule.divisor):
            stem, _, endings = found[1].rstrip(")").partition("(")
            scales.update({stem + ending: len(str(rule.divisor)) - 1 for ending in endings.split("|")})
    return scales


def without_one(rules: list[rbnf.Rule]) -> list[rbnf.Rule]:
    """Speech leaves out the "one" of "one thousand", which CLDR spells."""
    bare: dict[str, rbnf.Rule] = {}
    for rule in rules:
        found = re.fullmatch(r"<[%\w-]+< ?([^<>=\[\]]+)(\[.*])", rule.text)
        if found and rule.low == rule.divisor >= 100:
            word = re.sub(r"\(([^|)]*)[^)]*\)", r"\1", found[1])
            rest = found[2][1:-1] if rule.inflected else found[2]
            bare.setdefault(word, replace(rule, high=min(rule.high, 2 * rule.low - 1), text=word + rest))
    return list(bare.values())


def words_in(texts: list[str], pattern: str) -> list[str]:
    found = (re.fullmatch(pattern, rbnf.body_of(text, "%own").strip()) for text in texts)
    return list(dict.fromkeys(match[1].strip() for match in found if match and match[1].strip() not in "・"))


def unit(locales: list[str], key: str, symbols: list[str]) -> dict[str, Any]:
    """All forms of a unit's name. The first two are the singular and the plural that `normalize` prints."""
    units = [cldr("cldr-units-full", locale, "units")["units"] for locale in locales]
    long = units[0]["long"][key]
    patterns = [long.get("unitPattern-count-one", long["unitPattern-count-other"])]
    patterns.append(long.get("unitPattern-count-many", long["unitPattern-count-other"]))
    patterns += [text for own in units for name, text in own["long"][key].items() if "unitPattern" in name]
    patterns += [own["short"][key]["unitPattern-count-other"] for own in units]
    names = [rbnf.plain(text[3:]).strip(" .") for text in patterns if text.startswith("{0}")]
    names = [name for name in names if name and not re.search("[.॰״٪]", name)] + symbols * 2
    entry: dict[str, Any] = {"names": names[:2] + [name for name in dict.fromkeys(names) if name not in names[:2]]}
    if key == "concentr-percent" and patterns[0].endswith(" {0}"):
        entry["before"] = patterns[0][:-4]
    return entry


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def numbers_file(code: str) -> str:
    grammar, ordinals, special = grammar_of(code)
    symbols = cldr("cldr-numbers-full", code, "numbers")["numbers"]["symbols-numberSystem-latn"]
    numbers = {
        "decimal_sign": symbols["decimal"],
        "space_groups": symbols["group"].isspace(),
        "ordinal_dot": "#." in ordinals.values(),
        "minus": words_in(special.get("-x", []), r"([^<>= ]+) ?>%own>"),
        "point": words_in(special.get("x.x", []), r"<[%\w-]+<([^<>=]+)>[%\w-]+>"),
        "scales": scale_words(grammar.public["n"]),
    }
    if code not in SPELT:
        grammar.public["n"] += without_one(grammar.public["n"])
    if code not in SPELT | OWN_UNITS:
        locales = [code, "sr-Latn"] if code == "sr" else [code]
        keys = {"concentr-percent": ["%"], "length-kilometer": ["km"], "mass-kilogram": ["kg"]}
        numbers["units"] = [unit(locales, key, symbols) for key, symbols in keys.items()]
    if code == "fr":
        # Only "premier" and "première" have endings of their own in digits.
        firsts = {"er": "premier", "re": "première"}
        grammar.public["o0"] = [rule for rule in grammar.public["o0"] if rule.text not in firsts.values()]
        grammar.public["o1"] = [rule for rule in grammar.public["o1"] if rule.text not in firsts.values()]
        grammar.public |= {name: [rbnf.Rule(1, 1, 1, word)] for name, word in firsts.items()}
        ordinals |= {name: f"#{name}" for name in firsts}
    if code in SPELT:
        numbers = {key: numbers[key] for key in ["minus", "point", "scales"]}
    lines = ["# Made by make.py from Unicode CLDR; see LICENSE-CLDR."]
    lines += ["[numerals.respelling]" if code in SPELT else "[numbers]"]
    lines += [f"{key} = {toml(value)}" for key, value in numbers.items() if value]
    lines += ["", "[numerals]", *([f"ordinals = {toml(ordinals)}"] if ordinals else [])]
    text = unicodedata.normalize("NFD", "\n".join([*lines, "rules = '''", *grammar.lines(), "'''\n"]))
    # CLDR's Filipino has the accents of a dictionary, which nobody writes.
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u0302]", "", text) if code == "fil" else text)


def language_names() -> str:
    """Each tag, then what else it is called: other codes, its English names and its own name."""
    aliases = json.loads((PACKAGES / "cldr-core/supplemental/aliases.json").read_text())
    english = cldr("cldr-localenames-full", "en", "languages")["localeDisplayNames"]["languages"]
    tags = {}
    for old, alias in aliases["supplemental"]["metadata"]["alias"]["languageAlias"].items():
        new = alias["_replacement"]
        # CLDR's "legacy" aliases join languages that data sets keep apart.
        if re.fullmatch("[a-z]{2,3}", old) and len(new) == 2 and alias["_reason"] != "legacy" and old != "tw":
            tags[old] = new
    tags["tgl"] = "tl"
    named = [(name, tag) for tag, names in MORE_NAMES.items() for name in names.split("|")]
    named += [(name, tag.split("-alt")[0]) for tag, name in english.items() if "-menu" not in tag]
    for tag in english:
        if own := cldr("cldr-localenames-full", tag, "languages") if tag.isalpha() else None:
            named.append((own["localeDisplayNames"].get("languages", {}).get(tag, ""), tag))
    for name, tag in named:
        # A short name in ASCII could be the code of another language.
        if (len(name) > 3 or not name.isascii()) and not re.search("[(,]", name):
            tags.setdefault(rbnf.plain(name), tag)
    names: dict[str, list[str]] = {}
    for name, tag in tags.items():
        names.setdefault(tag, []).append(name)
    return "".join(f"{tag}\t" + "\t".join(names[tag]) + "\t\n" for tag in sorted(names))


def simplified_characters() -> str:
    """Lines of a Traditional character and its Simplified form, in order, for the Basic Multilingual Plane."""

    def table(name: str) -> dict[str, list[str]]:
        lines = (PACKAGES / f"opencc/data/dictionary/{name}.txt").read_text().splitlines()
        return {line[0]: line[2:].split() for line in lines if line and not line.startswith("#")}

    # OpenCC decides these by the word, and they differ between the scripts in everyday words.
    pairs = {old: new[0] for old, new in table("TSCharacters").items()} | {"瞭": "了", "藉": "借"}
    simplified = set(pairs.values()) | set(table("STCharacters"))
    for name in ["TWVariants", "HKVariants"]:
        for standard, variants in table(name).items():
            for variant in variants:
                if variant not in pairs and variant not in simplified:
                    pairs[variant] = pairs.get(standard, standard)
    pairs["著"] = "着"
    pairs = {old: pairs.get(new, new) for old, new in pairs.items()}
    kept = {old: new for old, new in pairs.items() if old != new and max(old, new) <= "\uffff"}
    assert not set(kept) & set(kept.values()), "folding twice must change nothing more"
    return "".join(f"{old}{new}\n" for old, new in sorted(kept.items()))


if __name__ == "__main__":
    (HERE / "numbers").mkdir(exist_ok=True)
    for code in LANGUAGES:
        (HERE / f"numbers/{code}.toml").write_text(numbers_file(code))
    (HERE / "language-names.tsv").write_text(language_names())
    (HERE / "simplified.txt").write_text(simplified_characters())
    (HERE / "LICENSE-CLDR").write_text((PACKAGES / "cldr-rbnf/LICENSE").read_text())
    (HERE / "LICENSE-OpenCC").write_text((PACKAGES / "opencc/LICENSE").read_text())
