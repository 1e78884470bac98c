"""Turns CLDR's spell-out rules (RBNF) into the flat rules that `text/numerals` reads.

CLDR has a rule set for each gender and case. All cardinal sets become one set, `n`, and ordinal sets become one for
each way of writing them in digits. README.md describes the result.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

LARGEST = 10**15 - 1
SUBSTITUTION = re.compile(r"([<>=])(%%?[\w-]+)?\1")
REFERENCE = re.compile(r"([<>=])([%\w-]+)\1")
PLURAL = re.compile(r"\$\(\w+,(.*?)\)\$")
Sets = dict[str, list["Rule"]]


@dataclass(frozen=True)
class Rule:
    low: int
    high: int
    divisor: int
    text: str
    inflected: bool = False

    def line(self, name: str) -> str:
        values = str(self.low) if self.low == self.high else f"{self.low}-{self.high}"
        divisor = "" if self.divisor == power_below(self.low, 10) else f"/{self.divisor}"
        return f"{'~' * self.inflected}{name} {values}{divisor} {self.text}".rstrip(" ")


def power_below(value: int, radix: int) -> int:
    power = 1
    while power * radix <= value:
        power *= radix
    return power


def plain(text: str) -> str:
    """Spaces, hyphens and invisible breaks all become a space, which a text may leave out."""
    return re.sub(r"[\s,\u00ad\u200b\u200c-]+", " ", re.sub("[’ʼ]", "'", text)).lower()


def body_of(text: str, own_set: str) -> str:
    text = PLURAL.sub(lambda found: "(" + "|".join(dict.fromkeys(re.findall(r"{(.*?)}", found[1]))) + ")", text)
    parts = SUBSTITUTION.split(text.removeprefix("'").replace(">>>", ">>"))
    body = plain(parts[0])
    for sign, name, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        body += f"{sign}{name or own_set}{sign}{plain(after)}"
    return body


def read(path: Path) -> tuple[Sets, dict[str, list[str]]]:
    """The whole-number rules of each set, and the texts of the rules `-x` and `x.x` of all sets."""
    sets: Sets = {}
    special: dict[str, list[str]] = {}
    name = ""
    for line in path.read_text().splitlines():
        key, _, text = line.removesuffix(";").partition(":")
        text = text.removeprefix(" ")
        if key.startswith("%"):
            name = key
            sets[name] = []
        elif not re.fullmatch(r"[\d,/]+", key):
            special.setdefault(key.replace(",", "."), []).append(text)
        else:
            base, _, radix = key.replace(",", "").partition("/")
            rule = Rule(int(base), LARGEST, power_below(int(base), int(radix or 10)), text)
            sets[name].append(rule)
    return {name: list(bounded(rules, name)) for name, rules in sets.items()}, special


def bounded(rules: list[Rule], name: str) -> Iterator[Rule]:
    for at, rule in enumerate(rules):
        later = rules[at + 1 :]
        # RBNF lets the rule before "2001: …" spell the round thousands of that rule's range.
        if later and later[0].low == rule.low + 1 and "<" in rule.text and ">" not in rule.text:
            later = later[1:] if later[0].divisor == rule.divisor and ">" in later[0].text else later
        if rule.low <= LARGEST and not re.search("(?i)[#0]|error", SUBSTITUTION.sub("", rule.text)):
            high = min(later[0].low - 1, LARGEST) if later else LARGEST
            yield replace(rule, high=high, text=body_of(rule.text, name))


def inlined(sets: Sets, name: str, low: int = 0, high: int = LARGEST) -> Iterator[Rule]:
    """The rules of a set, with those that only name another set replaced by that set's."""
    for rule in sets[name]:
        rule = replace(rule, low=max(low, rule.low), high=min(high, rule.high))
        other = re.fullmatch(r"=(%[%\w-]+)=", rule.text)
        if rule.low <= rule.high:
            yield from inlined(sets, other[1], rule.low, rule.high) if other else [rule]


def joined(rules: list[Rule]) -> list[Rule]:
    """Joins rules of one text whose ranges touch, and drops the inflected ones that a plain one covers."""
    kept: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (rule.inflected, rule.low)):
        for at, other in enumerate(kept):
            same = (other.text, other.divisor) == (rule.text, rule.divisor)
            if not same or not (re.search("[<=]", rule.text) or other.low // rule.divisor == rule.low // rule.divisor):
                continue
            if other.low <= rule.low and rule.high <= other.high:
                break
            if other.inflected == rule.inflected and other.low <= rule.low <= other.high + 1:
                kept[at] = replace(other, high=rule.high)
                break
        else:
            kept.append(rule)
    return kept


def renamed(rule: Rule, name_of: Callable[[str], str]) -> Rule:
    return replace(rule, text=REFERENCE.sub(lambda found: found[1] + name_of(found[2]) + found[1], rule.text))


class Grammar:
    """The flat rules of one language, from the files of its regions and scripts."""

    def __init__(self) -> None:
        self.public: Sets = {}
        self.private: Sets = {}

    def add(self, locale: str, sets: Sets, classes: dict[str, str]) -> None:
        """The first set of each class holds the forms that a dictionary lists. The others are inflected."""

        def name_of(name: str) -> str:
            if name not in classes and (own := f"_{locale}{name}") not in self.private:
                self.private[own] = []
                self.private[own] = [renamed(rule, name_of) for rule in sets[name]]
            return classes.get(name, f"_{locale}{name}")

        seen = set()
        for name in sorted(sets, key=lambda name: "adjective" in name or "plural" in name):
            if group := classes.get(name):
                rules = [replace(rule, text=rule.text.strip(), inflected=group in seen) for rule in inlined(sets, name)]
                self.public.setdefault(group, []).extend(renamed(rule, name_of) for rule in rules if rule.text)
                seen.add(group)

    def rename(self, names: dict[str, str]) -> None:
        self.private = {names.get(name, name): rules for name, rules in self.private.items()}
        for rules in [*self.public.values(), *self.private.values()]:
            rules[:] = [renamed(rule, lambda name: names.get(name, name)) for rule in rules]

    def twins(self) -> dict[str, str]:
        """Each private set that has the same rules as an earlier one, and that one."""
        first: dict[str, str] = {}
        twins = {}
        for name, rules in self.private.items():
            key = re.sub(f"{name}(?=[<>=])", "@", "\n".join(rule.line("") for rule in joined(rules)))
            if first.setdefault(key, name) != name:
                twins[name] = first[key]
        return twins

    def lines(self) -> list[str]:
        while twins := self.twins():
            self.private = {name: rules for name, rules in self.private.items() if name not in twins}
            self.rename(twins)
        self.rename({name: f"_{number}" for number, name in enumerate(self.private)})
        return [rule.line(name) for name, rules in (self.public | self.private).items() for rule in joined(rules)]
