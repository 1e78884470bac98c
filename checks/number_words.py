"""Checks number words against num2words, which was written apart from Unicode's rules and from misheard.

Usage: number_words.py MISHEARD [LANGUAGE...]. Naming languages prints the spellings that fail.
"""

import random
import subprocess
import sys
from dataclasses import dataclass

from num2words import num2words

MIN_SHARE = 0.95
MIN_LANGUAGES = 30
# Each must reach the share. num2words' other languages have no rules here, or it misspells most of their numbers.
LANGUAGES = """
    ar be bn ca cs da de en eo es fa fi fr fr_BE fr_CH he hu id is it ja kz ko lt lv nl no pl pt pt_BR ro ru sk sl sr sv
    th tr uk vi
""".split()  # noqa: SIM905
ORDINAL_FORMS = {
    **dict.fromkeys(["de", "fi", "hu", "tr"], "{}."),
    **dict.fromkeys(["fr", "nl"], "{}e"),
    **dict.fromkeys(["es", "it", "pt"], "{}º"),
    "ru": "{}-й",
}


@dataclass
class Result:
    share: float
    unequal: list[str]
    confused: list[str]


def numbers() -> list[int]:
    """All up to 1,100, the round ones, and some of every length."""
    draw = random.Random(7)
    drawn = [draw.randrange(10**digits, 10 ** (digits + 1)) for digits in (3, 4, 5) for _ in range(600)]
    round_ones = [first * 10**zeros + last for first in range(1, 100) for zeros in (3, 4) for last in (0, 1, 100)]
    return sorted({*range(1101), *drawn, *round_ones, 1_000_000})


def normalised(misheard: str, language: str, lines: list[str]) -> list[str]:
    command = [misheard, "normalize", "--lang", "kk" if language == "kz" else language]
    done = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def check(misheard: str, language: str, values: list[int], to: str = "cardinal", form: str = "{}") -> Result:
    spellings = [num2words(value, lang=language, to=to) for value in values]
    of_words = normalised(misheard, language, spellings)
    of_digits = normalised(misheard, language, [form.format(value) + " x" * (to == "ordinal") for value in values])
    of_digits = [text.removesuffix(" x") for text in of_digits]
    value_of = dict(zip(of_digits, values, strict=True))
    confused = [
        f"the digits of {value}" for text, value in zip(of_digits, values, strict=True) if value_of[text] != value
    ]
    unequal = []
    for value, spelling, words, digits in zip(values, spellings, of_words, of_digits, strict=True):
        if words != digits:
            unequal.append(f"{value}: {spelling} -> {words}")
            other = int(words) if words.isdigit() else value_of.setdefault(words, value)
            # Where num2words spells two numbers alike, one of them has to be wrong.
            if other != value and num2words(other, lang=language, to=to) != spelling:
                confused.append(unequal[-1])
    return Result(1 - len(unequal) / len(values), unequal, confused)


def main(misheard: str, chosen: list[str]) -> None:
    results = {language: check(misheard, language, numbers()) for language in chosen or LANGUAGES}
    for language, form in ORDINAL_FORMS.items():
        if language in results:
            results[f"{language} ordinals"] = check(misheard, language, list(range(3, 200)), "ordinal", form)
    for name, result in results.items():
        print(f"{name:12} {result.share:7.2%} equal their digits, {len(result.confused)} equal another number")
        for line in result.confused[:5] + result.unequal[:: len(result.unequal) // 8 + 1] if chosen else []:
            print("   ", line)
    assert [name for name, result in results.items() if result.share < MIN_SHARE or result.confused] == []
    assert chosen or len({language[:2] for language in LANGUAGES}) >= MIN_LANGUAGES


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
