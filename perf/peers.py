"""The peers, called as a user in a hurry would: `peers.py MODE REF HYP` prints the errors."""

import sys
from collections.abc import Iterator


def pairs(reference: str, hypothesis: str) -> Iterator[tuple[str, str]]:
    with open(reference) as ref_side, open(hypothesis) as hyp_side:
        for one, other in zip(ref_side, hyp_side, strict=True):
            yield one.rstrip("\n").partition(" ")[2], other.rstrip("\n").partition(" ")[2]


def errors(mode: str, texts: Iterator[tuple[str, str]]) -> int:
    # Each peer is imported only in its own mode, so that it pays for its own start alone.
    if mode == "jiwer":
        import jiwer
        from whisper_normalizer.english import EnglishTextNormalizer

        normalize = EnglishTextNormalizer()
        ref_side, hyp_side = zip(*((normalize(one), normalize(other)) for one, other in texts), strict=True)
        output = jiwer.process_words(list(ref_side), list(hyp_side))
        return int(output.substitutions + output.deletions + output.insertions)

    from rapidfuzz.distance.Levenshtein import editops

    if mode == "chars":
        return sum(len(editops(one.replace(" ", ""), other.replace(" ", ""))) for one, other in texts)
    words = ((one.split(), other.split()) for one, other in texts)
    if mode == "documents":
        return sum(len(editops(one, other, score_hint=len(one) // 8)) for one, other in words)
    return sum(len(editops(one, other)) for one, other in words)


if __name__ == "__main__":
    print(errors(sys.argv[1], pairs(sys.argv[2], sys.argv[3])))
