//! The pipeline around a decoder whose faults are planted. Its "words" are tones of half a second, each named
//! by its loudness, so what was lost, repeated or misplaced shows.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::sync::mpsc::channel;

use misheard_audio::{Audio, AudioFacts, RATE, to_wav};
use misheard_speech::*;

use crate::window::MAX_SECONDS;
use crate::{Decode, Decoded, Ending, Pass};

static ABILITIES: LazyLock<Abilities> = LazyLock::new(|| Abilities {
    word_times: true,
    streaming: true,
    max_seconds: Some(MAX_SECONDS),
    ..Abilities::default()
});

enum Fault {
    None,
    LoopsOver(f64),
    AlwaysLoops,
    StopsAfter(usize),
    Invents,
}

fn audio(words: usize, pause_after: usize) -> Vec<f32> {
    let word = |number: usize| {
        let tone = (0..RATE / 2).map(move |at| (0.1 + number as f32 / 200.0) * [1.0, -1.0][at / 40 % 2]);
        tone.chain(std::iter::repeat_n(0.0, if number == pause_after { 20 * RATE } else { RATE / 8 }))
    };
    (0..words).flat_map(word).collect()
}

impl Recognizer for Fault {
    fn abilities(&self) -> &Abilities {
        &ABILITIES
    }

    fn recognize(&self, batch: &[Utterance<'_>]) -> Vec<Result<Hypothesis, Error>> {
        batch.iter().map(|utterance| super::transcribe(self, utterance)).collect()
    }
}

impl Decode for Fault {
    fn decode(&self, samples: &[f32], pass: Pass<'_>) -> Result<Decoded, Error> {
        assert!(samples.len() <= 30 * RATE);
        let mut words = Vec::new();
        let mut start = 0.0;
        for run in samples.chunk_by(|a, b| a.abs() == b.abs()) {
            let end = start + run.len() as f64 / RATE as f64;
            let text = format!("w{}", ((run[0].abs() - 0.1) * 200.0).round().abs());
            if run[0] != 0.0 && end - start > 0.3 && !pass.prefix.iter().any(|word| word.text == text) {
                words.push(Word { text, start, end, confidence: 0.9, joined: false });
            }
            start = end;
        }
        let mut decoded = Decoded { words, language: "en".into(), language_confidence: 1.0, ..Decoded::default() };
        match *self {
            Self::LoopsOver(seconds) if start > seconds => decoded.ending = Ending::Loop,
            Self::AlwaysLoops => decoded.ending = Ending::Loop,
            Self::StopsAfter(count) if decoded.words.len() > count + 4 => decoded.words.truncate(count),
            Self::Invents => {
                decoded.words = vec![Word { text: "Music".into(), end: 1.0, confidence: 0.1, ..Word::default() }]
            }
            _ => {}
        }
        Ok(decoded)
    }
}

/// To it every frame is a voice, as tones are not.
fn no_detector() -> VoiceSettings {
    VoiceSettings { threshold: 0.0, ..VoiceSettings::default() }
}

fn transcribe(fault: &Fault, samples: &[f32], threads: usize) -> Transcription {
    let file = to_wav(samples);
    let job = Job { audio: Audio::from_bytes("tones", file), request: Request::default(), offset: 100.0 };
    Pipeline { recognizer: fault, voice: &no_detector(), threads }.transcribe(job).unwrap()
}

fn all_words(count: usize) -> String {
    Vec::from_iter((0..count).map(|number| format!("w{number}"))).join(" ")
}

#[test]
fn every_word_comes_once_and_in_time_whatever_the_fault_and_the_threads() {
    for (fault, threads) in [(Fault::None, 1), (Fault::None, 5), (Fault::LoopsOver(9.0), 2), (Fault::StopsAfter(25), 2)]
    {
        let transcript = transcribe(&fault, &audio(150, 70), threads).transcript;
        assert_eq!(transcript.text, all_words(150));
        let last = transcript.words.last().unwrap();
        assert!((last.start.unwrap() - (100.0 + 149.0 * 0.625 + 19.875)).abs() < 0.04, "{last:?}");
        assert!(transcript.lines.iter().all(|line| line.end.unwrap() - line.start.unwrap() <= 8.0));
    }
}

#[test]
fn what_gives_no_text_is_accounted_for() {
    for (fault, why) in [(Fault::AlwaysLoops, CutReason::Loop), (Fault::Invents, CutReason::NotSpeech)] {
        let Transcription { transcript, cuts, .. } = transcribe(&fault, &audio(64, 99), 2);
        assert!(transcript.text.is_empty() && cuts.iter().all(|cut| cut.why == why && !cut.text.is_empty()));
        assert!((cuts.iter().map(|cut| cut.end - cut.start).sum::<f64>() - 40.0).abs() < 1e-6);
    }
}

#[test]
fn a_stream_loses_and_repeats_nothing_in_step_or_behind() {
    for in_step in [true, false] {
        let (sender, pieces) = channel();
        audio(150, 70).chunks(800).for_each(|piece| sender.send(piece.to_vec()).unwrap());
        drop(sender);
        let mut stream = Stream::new(&Fault::None, &no_detector(), Request::default()).unwrap();
        let mut updates = Vec::new();
        let report = |update| {
            updates.push(update);
            ControlFlow::Continue(())
        };
        follow(&mut stream, &pieces, in_step, report).unwrap();
        let finals =
            updates.iter().filter_map(|update| if let Update::Final(line) = update { Some(&*line.text) } else { None });
        assert_eq!(finals.collect::<Vec<_>>().join(" "), all_words(150));
        assert_eq!(updates.iter().any(|update| matches!(update, Update::Behind(_))), !in_step);
        assert!(!in_step || updates.iter().any(|update| matches!(update, Update::Draft(_))));
        let facts = AudioFacts { seconds: 114.0, ..AudioFacts::default() };
        assert_eq!(stream.finish(facts, 0.0).transcript.text, all_words(150));
    }
}

/// Skips the first 2.25 s of a long window, and makes this of a short one.
struct SkipsOpening(Word);

impl Decode for SkipsOpening {
    fn decode(&self, samples: &[f32], _: Pass<'_>) -> Result<Decoded, Error> {
        let word = |at: usize| Word {
            text: "rest".into(),
            start: at as f64 / 4.0,
            end: (at + 1) as f64 / 4.0,
            confidence: 0.9,
            joined: false,
        };
        let rest = (9..samples.len() * 4 / RATE).map(word);
        let words = if samples.len() > 3 * RATE { rest.collect() } else { vec![self.0.clone()] };
        Ok(Decoded { words, language: "en".into(), language_confidence: 1.0, no_speech: 0.6, ..Decoded::default() })
    }
}

impl Recognizer for SkipsOpening {
    fn abilities(&self) -> &Abilities {
        &ABILITIES
    }

    fn recognize(&self, batch: &[Utterance<'_>]) -> Vec<Result<Hypothesis, Error>> {
        batch.iter().map(|utterance| super::transcribe(self, utterance)).collect()
    }
}

#[test]
fn a_short_phrase_that_the_model_skips_is_decoded_alone_or_listed() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/speech/weather.ogg");
    let speech = Audio::open(path.as_ref(), Default::default()).unwrap().read_all().unwrap();
    let samples = [&[0.0; RATE / 4][..], &speech[..RATE * 5 / 4], &[0.0; RATE * 3 / 4], &speech].concat();
    let transcribe = |confidence| {
        let recognizer = &SkipsOpening(Word { text: "phrase".into(), end: 1.5, confidence, ..Word::default() });
        let job =
            Job { audio: Audio::from_bytes("speech", to_wav(&samples)), request: Request::default(), offset: 0.0 };
        Pipeline { recognizer, voice: &VoiceSettings::default(), threads: 1 }.transcribe(job).unwrap()
    };
    assert!(transcribe(0.9).transcript.text.starts_with("phrase rest"));
    let Transcription { transcript, cuts, .. } = transcribe(0.1);
    assert!(transcript.text.starts_with("rest"));
    assert!(
        cuts.iter().any(|cut| cut.why == CutReason::NotSpeech && cut.text == "phrase" && cut.end > 1.4),
        "{cuts:?}"
    );
}
