//! A second family joins by one entry. This one has no windows, prompt or terms, and wants batches. Its "words" are
//! tones of half a second, each named by its loudness.

use std::ops::ControlFlow;
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};

use misheard_audio::{Audio, AudioFacts, RATE, to_wav};
use misheard_engine::{Engine, EngineOptions, Error, FAMILIES, Family, Loaded, Loading};
use misheard_options::from_keys;
use misheard_speech::{
    Abilities, Hypothesis, Job, Pipeline, Progress, Recognizer, Request, Stream, Utterance, Word, follow,
};
use serde_json::{Value, json};

/// The language that stands for the test of batches, whose calls are recorded.
const RECORDED: &str = "de";
/// The seconds of each utterance of each call.
static CALLS: Mutex<Vec<Vec<f64>>> = Mutex::new(Vec::new());

struct Tones(Abilities);

impl Recognizer for Tones {
    fn abilities(&self) -> &Abilities {
        &self.0
    }

    fn recognize(&self, batch: &[Utterance<'_>]) -> Vec<Result<Hypothesis, misheard_speech::Error>> {
        if batch[0].request.language.as_deref() == Some(RECORDED) {
            CALLS.lock().unwrap().push(batch.iter().map(|utterance| utterance.audio.seconds().round()).collect());
        }
        batch.iter().map(|utterance| Ok(Hypothesis::new(utterance, words(&utterance.audio.samples()), None))).collect()
    }
}

fn words(samples: &[f32]) -> Vec<Word> {
    let mut end = 0.0;
    let word = |run: &[f32]| {
        let start = end;
        end += run.len() as f64 / RATE as f64;
        let text = format!("w{}", ((run[0].abs() - 0.1) * 200.0).round().abs());
        (run[0] != 0.0 && end - start > 0.3).then_some(Word { text, start, end, confidence: 0.9, joined: false })
    };
    samples.chunk_by(|a, b| a.abs() == b.abs()).filter_map(word).collect()
}

const TONES: Family = Family {
    model_type: "tones",
    options: &[],
    load: |checkpoint, _, _| {
        let config: Value = checkpoint.json("config.json")?;
        let abilities = Abilities {
            name: "tones".into(),
            languages: vec!["de".into(), "no".into()],
            word_times: true,
            streaming: config["streaming"] == true,
            batch_size: 3,
            ..Abilities::default()
        };
        Ok(Loaded { recognizer: Arc::new(Tones(abilities)), revision: "1".into() })
    },
};

fn load(config: Value, mut keys: Value) -> Result<Engine, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
    keys["model"] = json!(folder.path());
    // Tones are no voice.
    keys["vad_threshold"] = 0.into();
    let options: EngineOptions = from_keys(keys.as_object().unwrap()).unwrap();
    let loading = Loading { default_model: "", has_terms: false, streams: false, threads: 1, downloads: &|_, _, _| {} };
    Engine::load_among(&[Family { ..FAMILIES[0] }, TONES], &options, loading)
}

/// Each word takes 0.625 s.
fn audio(words: usize) -> Vec<f32> {
    let word = |number: usize| {
        let tone = (0..RATE / 2).map(move |at| (0.1 + number as f32 / 200.0) * [1.0, -1.0][at / 40 % 2]);
        tone.chain([0.0; RATE / 8])
    };
    (0..words).flat_map(word).collect()
}

fn text(words: usize) -> String {
    Vec::from_iter((0..words).map(|number| format!("w{number}"))).join(" ")
}

fn job(words: usize, request: Request) -> Job {
    Job { audio: Audio::from_bytes("tones.wav", to_wav(&audio(words))), request, offset: 0.0 }
}

#[test]
fn whole_recordings_reach_it_in_batches_and_come_back_in_order() {
    let engine = load(json!({ "model_type": "tones" }), json!({})).unwrap();
    let request = Request { language: Some(RECORDED.into()), ..Request::default() };
    let counts = [160, 8, 16, 24];
    let mut texts = Vec::new();
    let pipeline = Pipeline { recognizer: &*engine.recognizer, voice: &engine.voice, threads: 1 };
    let _ = pipeline.run(counts.into_iter().map(|words| job(words, request.clone())), |progress| {
        if let Progress::Done(result) = progress {
            texts.push(result.unwrap().transcript.text);
        }
        ControlFlow::<()>::Continue(())
    });
    assert_eq!(texts, counts.map(text));
    assert_eq!(*CALLS.lock().unwrap(), [vec![100.0, 5.0, 10.0], vec![15.0]]);
    assert_eq!([&engine.settings["revision"], &engine.settings["beams"]], [&json!("1"), &Value::Null]);
}

#[test]
fn it_streams_with_no_forced_prefix() {
    let engine = load(json!({ "model_type": "tones", "streaming": true }), json!({})).unwrap();
    let (sender, pieces) = channel();
    audio(60).chunks(800).for_each(|piece| sender.send(piece.to_vec()).unwrap());
    drop(sender);
    let mut stream = Stream::new(&*engine.recognizer, &engine.voice, Request::default()).unwrap();
    follow(&mut stream, &pieces, true, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(stream.finish(AudioFacts { seconds: 37.5, ..AudioFacts::default() }, 0.0).transcript.text, text(60));
}

#[test]
fn what_it_cannot_do_is_refused_by_name() {
    let tones = || json!({ "model_type": "tones" });
    let given = json!({ "beams": 4, "no_repeat_ngram": 2, "max_new_tokens": 9, "padding": "full" });
    for (option, value) in given.as_object().unwrap() {
        let refusal = load(tones(), json!({ option: value })).err().unwrap().to_string();
        assert!(refusal.contains(&format!("cannot honour `{option}`")), "{refusal}");
    }
    let engine = load(tones(), json!({ "beams": 1 })).unwrap();
    let pipeline = Pipeline { recognizer: &*engine.recognizer, voice: &engine.voice, threads: 1 };
    let in_language = |tag: &str| Request { language: Some(tag.into()), ..Request::default() };
    for (request, cause) in [
        (Request { terms: vec!["w1".into()], ..Request::default() }, "tones.wav: tones cannot honour `terms`"),
        (Request { prompt: "w0".into(), ..Request::default() }, "cannot honour `prompt`"),
        (in_language("fr-CA"), "does not know the language fr-CA. It knows: de no"),
    ] {
        let refusal = pipeline.transcribe(job(2, request)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(pipeline.transcribe(job(2, in_language("nb-NO"))).unwrap().transcript.text, text(2));
    let refusal = Stream::new(&*engine.recognizer, &engine.voice, Request::default()).err().unwrap();
    assert!(refusal.to_string().contains("cannot honour `stream`"));
    let refusal = load(json!({ "model_type": "bark" }), json!({})).err().unwrap();
    assert!(refusal.to_string().contains("it is a bark model, and whisper or tones is needed"), "{refusal}");
    assert!(refusal.to_string().contains("[[system]] with transformers = \""), "{refusal}");
}
