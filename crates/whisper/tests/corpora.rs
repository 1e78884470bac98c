//! A sentence that is really said six times, streamed through whisper-tiny.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::channel;

use misheard_audio::{Audio, Selection};
use misheard_kernels::{Kernels, Path as KernelPath};
use misheard_models::Checkpoint;
use misheard_speech::{Request, Stream, VoiceSettings, follow};
use misheard_whisper::{Decoding, MODEL_TYPE, Model, Whisper};

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn corpora_a_repeated_sentence_is_written_as_often_as_it_is_said() {
    let corpora = std::env::var_os("MISHEARD_CORPORA").expect("MISHEARD_CORPORA names the data folder");
    let checkpoint = Checkpoint::find("openai/whisper-tiny", &[MODEL_TYPE], None).unwrap();
    let mut counts = Vec::new();
    for (clip, word, kernels) in [
        ("1998/1998-15444-0007", "best", KernelPath::Auto),
        ("1998/1998-15444-0007", "best", KernelPath::Portable),
        ("1998/1998-15444-0008", "adult", KernelPath::Auto),
    ] {
        let model = Model::load(&checkpoint, Kernels::new(kernels).unwrap()).unwrap();
        let whisper = Whisper::new(Arc::new(model), Decoding::default());
        let path = Path::new(&corpora).join(format!("librispeech-audio/{clip}.flac"));
        let mut audio = Audio::open(&path, Selection::default()).unwrap();
        let (sender, pieces) = channel();
        audio.read_all().unwrap().repeat(6).chunks(800).for_each(|piece| sender.send(piece.to_vec()).unwrap());
        drop(sender);
        let mut stream = Stream::new(&whisper, &VoiceSettings::default(), Request::default()).unwrap();
        follow(&mut stream, &pieces, true, |_| ControlFlow::Continue(())).unwrap();
        let mut facts = audio.facts();
        facts.seconds *= 6.0;
        let text = stream.finish(facts, 0.0).transcript.text;
        counts.push((text.matches(word).count(), text));
    }
    assert!(counts.iter().all(|(count, _)| *count == 6), "{counts:#?}");
}
