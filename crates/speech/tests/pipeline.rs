//! The pipeline around a recogniser whose faults are planted. Its "words" are tones of half a second, each named
//! by its loudness, so what was lost, repeated or misplaced shows.

use std::ops::ControlFlow;
use std::sync::mpsc::channel;

use misheard_audio::{Audio, AudioFacts, RATE, to_wav};
use misheard_speech::*;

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
    fn check(&self, _: &Request) -> Result<(), String> {
        Ok(())
    }

    fn recognize(&self, samples: &[f32], request: &Request) -> Result<Heard, String> {
        assert!(samples.len() <= 30 * RATE);
        let mut words = Vec::new();
        let mut start = 0.0;
        for run in samples.chunk_by(|a, b| a.abs() == b.abs()) {
            let end = start + run.len() as f64 / RATE as f64;
            let text = format!("w{}", ((run[0].abs() - 0.1) * 200.0).round().abs());
            if run[0] != 0.0 && end - start > 0.3 && !request.said.split(' ').any(|said| said == text) {
                words.push(Word { text, start, end, confidence: 0.9, joined: false });
            }
            start = end;
        }
        let mut heard = Heard { words, language: "en".into(), language_confidence: 1.0, ..Heard::default() };
        match *self {
            Self::LoopsOver(seconds) if start > seconds => heard.ending = Ending::Loop,
            Self::AlwaysLoops => heard.ending = Ending::Loop,
            Self::StopsAfter(count) if heard.words.len() > count + 4 => heard.words.truncate(count),
            Self::Invents => {
                heard.words = vec![Word { text: "Music".into(), end: 1.0, confidence: 0.1, ..Word::default() }]
            }
            _ => {}
        }
        Ok(heard)
    }
}

/// To it every frame is a voice, as tones are not.
fn no_detector() -> VoiceSettings {
    VoiceSettings { threshold: 0.0, ..VoiceSettings::default() }
}

fn transcribe(fault: &Fault, samples: &[f32], threads: usize) -> Transcript {
    let file = to_wav(samples);
    let job = Job { audio: Audio::from_bytes("tones", file), request: Request::default(), offset: 100.0 };
    let pipeline = Pipeline { recognizer: fault, voice: &no_detector(), threads, progress: &|_| {} };
    pipeline.run([job].into_iter(), ControlFlow::Break).break_value().unwrap().unwrap()
}

fn all_words(count: usize) -> String {
    Vec::from_iter((0..count).map(|number| format!("w{number}"))).join(" ")
}

#[test]
fn every_word_comes_once_and_in_time_whatever_the_fault_and_the_threads() {
    for (fault, threads) in [(Fault::None, 1), (Fault::None, 5), (Fault::LoopsOver(9.0), 2), (Fault::StopsAfter(25), 2)]
    {
        let transcript = transcribe(&fault, &audio(150, 70), threads);
        assert_eq!(transcript.text, all_words(150));
        let last = transcript.segments.last().unwrap().words.last().unwrap();
        assert!((last.start - (100.0 + 149.0 * 0.625 + 19.875)).abs() < 0.04, "{last:?}");
        assert!(transcript.segments.iter().all(|line| line.end - line.start <= 8.0));
    }
}

#[test]
fn what_gives_no_text_is_accounted_for() {
    for (fault, why) in [(Fault::AlwaysLoops, Why::Loop), (Fault::Invents, Why::NotSpeech)] {
        let Transcript { text, cut, .. } = transcribe(&fault, &audio(64, 99), 2);
        assert!(text.is_empty() && cut.iter().all(|cut| cut.why == why && !cut.text.is_empty()));
        assert!((cut.iter().map(|cut| cut.end - cut.start).sum::<f64>() - 40.0).abs() < 1e-6);
    }
}

#[test]
fn a_stream_loses_and_repeats_nothing_in_step_or_behind() {
    for in_step in [true, false] {
        let (sender, pieces) = channel();
        audio(150, 70).chunks(800).for_each(|piece| sender.send(piece.to_vec()).unwrap());
        drop(sender);
        let mut stream = Stream::new(&Fault::None, &no_detector(), Request::default());
        let mut updates = Vec::new();
        let tell = |update| {
            updates.push(update);
            ControlFlow::Continue(())
        };
        follow(&mut stream, &pieces, in_step, tell).unwrap();
        let finals =
            updates.iter().filter_map(|update| if let Update::Final(line) = update { Some(&*line.text) } else { None });
        assert_eq!(finals.collect::<Vec<_>>().join(" "), all_words(150));
        assert_eq!(updates.iter().any(|update| matches!(update, Update::Behind(_))), !in_step);
        assert!(!in_step || updates.iter().any(|update| matches!(update, Update::Draft(_))));
        let facts = AudioFacts { seconds: 114.0, ..AudioFacts::default() };
        assert_eq!(stream.transcript(facts, 0.0).unwrap().text, all_words(150));
    }
}

#[test]
fn markup_in_a_line_stays_text() {
    let lines = [Line::new(vec![Word { text: "<i>&-->".into(), start: 3661.5, end: 3662.0, ..Word::default() }])];
    assert_eq!(Writer(&lines).vtt(), "WEBVTT\n\n1\n01:01:01.500 --> 01:01:02.000\n&lt;i&gt;&amp;--&gt;\n\n");
    assert!(!Writer(&lines).srt().contains("<i>") && Writer(&lines).srt().matches("-->").count() == 1);
}
