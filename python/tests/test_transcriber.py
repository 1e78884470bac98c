import pickle

import pytest
from conftest import EXAMPLES, MODEL, command, command_json, read_rows, write_rows
from faster_whisper.audio import decode_audio

import misheard

SPEECH = EXAMPLES / "speech"
MANIFEST = read_rows(SPEECH / "manifest.jsonl")


@pytest.fixture(scope="module")
def transcriber():
    return misheard.Transcriber(MODEL, lang="en")


def test_transcripts_and_their_scores_are_those_of_the_command(transcriber, heard_by_command, tmp_path):
    heard = transcriber.transcribe_all(SPEECH / row["audio_filepath"] for row in MANIFEST)
    assert heard == [{key: row[key] for key in heard[0]} for row in heard_by_command]
    expected = command_json("score", SPEECH / "manifest.jsonl", write_rows(tmp_path / "heard.jsonl", heard_by_command))
    result = misheard.score([row["text"] for row in MANIFEST], heard, meta=MANIFEST)
    assert result.rate == expected["systems"][0]["rate"] < 0.25
    assert result.confidence == expected["systems"][0]["confidence"]


def test_terms_and_settings_are_those_of_the_command():
    options = ["--model", MODEL, "--lang", "en", "--terms", SPEECH / "terms.txt", "--vad", "off", "--format", "txt"]
    leaning = misheard.Transcriber(MODEL, lang="en", terms=SPEECH / "terms.txt", vad=False)
    assert (
        leaning.transcribe(SPEECH / "dose.ogg")["text"].split()
        == command("transcribe", SPEECH / "dose.ogg", *options).split()
    )
    assert (leaning.settings["beams"], leaning.settings["vad"]) == (5, False)


def test_bytes_samples_and_parts(transcriber):
    path = SPEECH / "weather.ogg"
    whole = transcriber.transcribe(path)
    samples = decode_audio(str(path), sampling_rate=22050)
    assert transcriber.transcribe(path.read_bytes()) == whole
    for array in (samples, (samples * 32767).astype("int16")):
        assert misheard.wer(whole, transcriber.transcribe({"array": array, "sampling_rate": 22050})) == 0
    part = transcriber.transcribe({"bytes": path.read_bytes(), "offset": 2.0, "duration": 1.5})
    assert part["source"]["seconds"] == pytest.approx(1.5)
    assert part["segments"][0]["start"] >= 2


def test_a_pickle_holds_no_model(transcriber):
    expected = transcriber.transcribe(SPEECH / "weather.ogg")
    pickled = pickle.dumps(transcriber)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).transcribe(SPEECH / "weather.ogg") == expected


def test_lost_speech_is_told(transcriber):
    with pytest.warns(misheard.MisheardWarning, match="speech was lost to max_new_tokens"):
        misheard.Transcriber(MODEL, lang="en", max_new_tokens=3).transcribe(SPEECH / "weather.ogg")


def test_damaged_audio_is_refused_unless_allowed(transcriber, tmp_path):
    whole = (SPEECH / "library.ogg").read_bytes()
    (cut := tmp_path / "cut.ogg").write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.raises(ValueError, match="allow_damaged=True"):
        transcriber.transcribe(cut)
    with pytest.warns(misheard.MisheardWarning, match="cut short"):
        assert "library" in misheard.Transcriber(MODEL, lang="en", allow_damaged=True).transcribe(cut)["text"]


@pytest.mark.parametrize(
    ("audio", "kind", "cause"),
    [
        ("absent.wav", FileNotFoundError, "absent.wav"),
        (b"this is not audio", ValueError, "^audio: "),
        ([0.0, 0.1], TypeError, "sampling_rate"),
        ({"array": [0.0]}, ValueError, "needs a sampling_rate"),
        ({"array": [[0.0], [0.0]], "sampling_rate": 16000}, ValueError, "one channel"),
        ({"array": [0.0, float("nan")], "sampling_rate": 16000}, ValueError, "no NaN"),
        ({"array": [0.0, 9000.0], "sampling_rate": 16000}, ValueError, "from -1 to 1"),
        ({"path": SPEECH / "weather.ogg", "offset": -1}, ValueError, "must be seconds"),
    ],
)
def test_bad_audio_names_its_cause(transcriber, audio, kind, cause):
    with pytest.raises(kind, match=cause):
        transcriber.transcribe(audio)


def test_bad_settings_are_refused_before_any_model_is_loaded(tmp_path):
    with pytest.raises(ValueError, match="`beams` cannot be 99"):
        misheard.Transcriber(beams=99)
    with pytest.raises(TypeError, match="no option 'beam_size'"):
        misheard.Transcriber(beam_size=5)
    with pytest.raises(ValueError, match="config.json"):
        misheard.Transcriber(tmp_path).transcribe(SPEECH / "weather.ogg")
