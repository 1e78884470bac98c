"""Prints seeded grammars and sentences with hassil's readings of them, one JSON line a grammar.

`cargo test -p misheard-grammar --test grammar hassil -- --ignored` runs this and compares.
"""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import yaml
from hassil import Intents, RecognizeResult, recognize_all
from unicode_rbnf import RbnfEngine

GRAMMARS = 250
SENTENCES = 40
# hassil lets two words run together in places, so none of these is another's start or end.
WORDS = ["amber", "bridge", "candle", "dim", "eagle", "fetch", "garden", "hush", "ivory", "jump", "kettle", "lamp"]
FREE_WORDS = ["quartz", "violin", "walnut", "zebra"]
SPELLER = RbnfEngine.for_language("en")


@dataclass
class Part:
    """A piece of a template, and a way to draw a text that fits it."""

    template: str
    say: Callable[[], str]


class Generator:
    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed)
        self.lists: dict[str, Callable[[], str]] = {}
        self.rules: dict[str, Callable[[], str]] = {}
        self.slots = 0

    def word(self) -> Part:
        word = self.draw.choice(WORDS)
        endings = self.draw.choice([[""]] * 6 + [["", "s"], ["ed", "ing"]])
        suffix = "" if len(endings) == 1 else "[s]" if "" in endings else "(ed|ing)"
        return Part(word + suffix, lambda: word + self.draw.choice(endings))

    def number(self, start: int, stop: int, step: int, fractions: bool = False) -> str:
        """Now and then one that the range does not hold."""
        number: float = self.draw.randrange(start, stop + 1, step) + self.draw.choice([0] * 8 + [1, -1])
        if fractions and number >= 0:
            number += self.draw.choice([0, 0.5, 0.25])
        return SPELLER.format_number(number).text if self.draw.random() < 0.4 else str(number)

    def slot(self) -> Part:
        self.slots += 1
        if not self.lists or self.draw.random() < 0.2:
            start = self.draw.randint(0, 30)
            step = self.draw.choice([1, 1, 5])
            template = f"{{{start}..{start + 40}{f',{step}' if step > 1 else ''}:slot{self.slots}}}"
            part = Part(template, lambda: self.number(start, start + 40, step))
        else:
            name = self.draw.choice(sorted(self.lists))
            forms = [f"{{{name}}}", f"{{{name}:slot{self.slots}}}"] + [f"{{@{name}}}"] * (name == "things")
            part = Part(self.draw.choice(forms), self.lists[name])
        # Two spoken numbers in a row are one number to misheard, and two to hassil.
        return self.sequence([part, self.word()]) if "things" not in part.template else part

    def sequence(self, parts: list[Part]) -> Part:
        return Part(" ".join(part.template for part in parts), lambda: " ".join(part.say() for part in parts))

    def phrase(self, depth: int) -> Part:
        return self.sequence([self.part(depth) for _ in range(self.draw.randint(1, 3 if depth == 0 else 2))])

    def part(self, depth: int) -> Part:
        kind = self.draw.choice(["word"] * 3 + ["slot"] * 2 + ["one", "optional", "order", "rule"] * (depth < 2))
        if kind == "slot":
            return self.slot()
        if kind == "rule" and self.rules:
            name = self.draw.choice(sorted(self.rules))
            return Part(f"<{name}>", self.rules[name])
        if kind in ("word", "rule"):
            return self.word()
        parts = [self.phrase(depth + 1) for _ in range(self.draw.randint(1 if kind == "optional" else 2, 3))]
        inside = (";" if kind == "order" else "|").join(part.template for part in parts)
        if kind == "order":
            return Part(f"({inside})", lambda: " ".join(part.say() for part in self.draw.sample(parts, len(parts))))
        if kind == "one":
            return Part(f"({inside})", lambda: self.draw.choice(parts).say())
        return Part(f"[{inside}]", lambda: self.draw.choice(parts).say() if self.draw.random() < 0.6 else "")

    def definitions(self) -> dict[str, Any]:
        things = [self.sequence([self.word() for _ in range(self.draw.randint(1, 2))]) for _ in range(4)]
        start = self.draw.randint(-10, 20)
        step = self.draw.choice([1, 2, 10])
        amount = {"from": start, "to": start + 150, "step": step}
        extra: dict[str, Any] = self.draw.choice(
            [{}, {"fractions": "halves"}, {"fractions": "tenths"}, {"multiplier": 0.5}]
        )
        self.lists = {
            "things": lambda: self.draw.choice(things).say(),
            "amount": lambda: self.number(start, start + 150, step, "fractions" in extra),
        }
        values = [
            self.draw.choice([thing.template, {"in": thing.template, "out": self.draw.choice([at, f"out{at}"])}])
            for at, thing in enumerate(things)
        ]
        rules = {}
        self.rules = {}
        for name in ("first", "second"):
            rule = self.phrase(1)
            rules[name] = rule.template
            self.rules[name] = rule.say
        return {"lists": {"things": {"values": values}, "amount": {"range": amount | extra}}, "expansion_rules": rules}

    def grammar(self) -> tuple[dict[str, Any], list[Part]]:
        grammar = {"language": "en", "skip_words": ["please", "could you"], "intents": {}} | self.definitions()
        grammar["lists"]["free"] = {"wildcard": True}
        free = Part("{free}", lambda: " ".join(self.draw.sample(FREE_WORDS, self.draw.randint(1, 3))))
        sentences = []
        for name in self.draw.sample(["one", "two", "three"], 3):
            shared = self.lists, self.rules
            block = self.definitions() if self.draw.random() < 0.3 else {}
            own = [self.sequence([self.word(), self.phrase(0)]) for _ in range(2)]
            if self.draw.random() < 0.3:
                own.append(self.sequence(self.draw.sample([self.word(), self.word(), free], 3)))
            block["sentences"] = [sentence.template for sentence in own]
            if self.draw.random() < 0.3:
                block["slots"] = {self.draw.choice(["things", "fixed"]): self.draw.choice(["constant", 7])}
            if self.draw.random() < 0.1:
                block["required_keywords"] = self.draw.sample(WORDS, 4)
            grammar["intents"][name] = {"data": [block]}
            self.lists, self.rules = shared
            sentences += own
        return grammar, sentences

    def text(self, sentence: Part) -> str:
        """A text of the sentence, half the time changed so that it may no longer fit."""
        words = sentence.say().split()
        at = self.draw.randrange(len(words))
        change = self.draw.randrange(8)
        if "hundred" in words:
            pass  # misheard reads a bare "hundred" as 100, and hassil does not.
        elif change == 0 and len(words) > 1:
            del words[at]
        elif change == 1:
            words[at] = self.draw.choice(WORDS)
        elif change == 2:
            words.insert(self.draw.choice([0, len(words)]), self.draw.choice(WORDS))
        elif change == 3 and "{free}" not in sentence.template:
            words.insert(self.draw.choice([0, 1, len(words)]), self.draw.choice(["please", "could you"]))
        elif change == 4:
            return " ".join(words).capitalize() + self.draw.choice(".!?")
        return " ".join(words)


def reading(result: RecognizeResult) -> str:
    def shown(value: object) -> str:
        return f"{value:g}" if isinstance(value, float) else str(value)

    slots = [f"{name}={shown(entity.value)}" for name, entity in sorted(result.entities.items())]
    return " ".join([result.intent.name, *slots])


def rank(result: RecognizeResult) -> tuple[int, int, int, str]:
    """The order of `recognize_best`, which picks one of the readings that tie."""
    wildcards = [entity.text for entity in result.entities_list if entity.is_wildcard]
    return len(wildcards), -result.text_chunks_matched, sum(map(len, wildcards)), result.intent.name


def main() -> None:
    for seed in range(GRAMMARS):
        generator = Generator(seed)
        grammar, sentences = generator.grammar()
        intents = Intents.from_dict(grammar)
        cases = []
        for _ in range(SENTENCES):
            text = generator.text(generator.draw.choice(sentences))
            results = list(recognize_all(text, intents))
            top = min(map(rank, results), default=None)
            best = [reading(result) for result in results if rank(result) == top]
            cases.append({"text": text, "best": best, "readings": sorted(set(map(reading, results)))})
        print(json.dumps({"seed": seed, "yaml": yaml.safe_dump(grammar, sort_keys=False), "cases": cases}))


if __name__ == "__main__":
    main()
