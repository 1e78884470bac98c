"""The mock's canned transcripts, and the JSON in which each vendor gives one."""

from itertools import groupby
from typing import Any, NamedTuple

# By the seconds of each recording of examples/speech.
CANNED = {
    4.446: "Please tell Siobhan that the meeting has moved to Thursday afternoon.",
    4.574: "The next train to Loughborough leaves from platform nine in fifty minutes.",
    4.679: "The weather will be cold tomorrow, so do not leave the windows open.",
    5.453: "The library closes early on Sunday. You can still return books through the door.",
    5.631: "Doctor Okonkwo stopped the warfarin and started apixaban twice a day.",
    5.677: "We planted apple trees along the river, and most of them survived the winter.",
}
# What is written for a name that the request does not list among its terms.
MISSPELT = {"Siobhan": "Shivon", "Loughborough": "Luffborough", "apixaban": "epixaban"}


class Word(NamedTuple):
    text: str
    start: float
    end: float
    # From 1, where speakers were asked for.
    speaker: int | None


def words(seconds: float, asked: str, speakers: bool) -> list[Word]:
    """A quarter of a second each. The second speaker begins at the sixth word."""
    text = CANNED[min(CANNED, key=lambda length: abs(length - seconds))]
    spelt = [word if word in asked else MISSPELT.get(word, word) for word in text.split()]
    return [Word(word, at / 4, (at + 1) / 4, 1 + (at >= 5) if speakers else None) for at, word in enumerate(spelt)]


def text_of(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def speaker(word: Word, key: str, first: Any, second: Any) -> dict[str, Any]:
    return {key: first if word.speaker == 1 else second} if word.speaker else {}


def deepgram(words: list[Word]) -> dict[str, Any]:
    listed = [
        {"word": word.text.lower().strip(".,"), "punctuated_word": word.text, "start": word.start, "end": word.end}
        | {"confidence": 0.9, **speaker(word, "speaker", 0, 1)}
        for word in words
    ]
    best = {"transcript": text_of(words), "confidence": 0.9, "words": listed}
    return {
        "metadata": {"request_id": "mock"},
        "results": {"channels": [{"alternatives": [best], "detected_language": "en"}]},
    }


def assemblyai(words: list[Word]) -> dict[str, Any]:
    listed = [
        {"text": word.text, "start": int(word.start * 1000), "end": int(word.end * 1000), "confidence": 0.9}
        | speaker(word, "speaker", "A", "B")
        for word in words
    ]
    return {"status": "completed", "language_code": "en_us", "text": text_of(words), "words": listed}


def elevenlabs(words: list[Word]) -> dict[str, Any]:
    listed = []
    for word in words:
        entry = {"text": word.text, "type": "word", "start": word.start, "end": word.end, "logprob": -0.1}
        entry |= speaker(word, "speaker_id", "speaker_0", "speaker_1")
        listed += [entry, entry | {"text": " ", "type": "spacing", "start": word.end}]
    return {"language_code": "eng", "language_probability": 1.0, "text": text_of(words), "words": listed[:-1]}


def speechmatics(words: list[Word]) -> dict[str, Any]:
    results = []
    for word in words:
        bare = word.text.rstrip(".,")
        best = {"content": bare, "confidence": 0.9, "language": "en", "speaker": "UU"}
        best |= speaker(word, "speaker", "S1", "S2")
        results.append({"type": "word", "start_time": word.start, "end_time": word.end, "alternatives": [best]})
        if mark := word.text.removeprefix(bare):
            times = {"start_time": word.end, "end_time": word.end, "attaches_to": "previous"}
            results.append({"type": "punctuation", **times, "alternatives": [best | {"content": mark}]})
    made = {"created_at": "2026-01-01T00:00:00Z"}
    job = {"id": "mock", "data_name": "audio.wav", **made}
    return {"format": "2.9", "job": job, "metadata": {"type": "transcription", **made}, "results": results}


def azure(words: list[Word]) -> dict[str, Any]:
    def span(words: list[Word]) -> dict[str, Any]:
        start = int(words[0].start * 1000)
        duration = int(words[-1].end * 1000) - start
        return {"text": text_of(words), "offsetMilliseconds": start, "durationMilliseconds": duration}

    turns = [list(turn) for _, turn in groupby(words, lambda word: word.speaker)]
    phrases = [
        span(turn)
        | {"words": [span([word]) for word in turn], "locale": "en-US", "confidence": 0.9}
        | speaker(turn[0], "speaker", 1, 2)
        for turn in turns
    ]
    return {"combinedPhrases": [{"text": text_of(words)}], "phrases": phrases}


def google(words: list[Word]) -> dict[str, Any]:
    listed = [
        {"word": word.text, "startOffset": f"{word.start}s", "endOffset": f"{word.end}s"}
        | speaker(word, "speakerLabel", "1", "2")
        for word in words
    ]
    result = {"alternatives": [{"transcript": text_of(words), "words": listed}], "languageCode": "en-US"}
    return {"results": [result], "metadata": {"totalBilledDuration": "6s"}}
