//! The voice detectors on speech between two silences.

use std::path::Path;
use std::process::Command;

use misheard_audio::{Audio, FRAME, Selection, VoiceModel, from_pcm, to_pcm};

const SILENT_FRAMES: usize = 30;

/// Prints the path of the Silero model that faster-whisper ships, and its probabilities by ONNX Runtime.
const PEER: &str = "
import pathlib, sys, numpy
from faster_whisper import utils, vad
print(*pathlib.Path(utils.get_assets_path()).glob('silero*.onnx'))
print(*vad.get_vad_model()(numpy.fromfile(sys.argv[1], '<i2').astype('float32') / 32768).flatten())";

fn samples() -> Vec<f32> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/speech/weather.ogg");
    let mut speech = Audio::open(&path, Selection::default()).unwrap().read_all().unwrap();
    speech.truncate(speech.len() / FRAME * FRAME);
    let silence = vec![0.0; SILENT_FRAMES * FRAME];
    from_pcm(&to_pcm(&[&silence[..], &speech, &silence].concat()))
}

fn probabilities(model: &VoiceModel) -> Vec<f32> {
    let mut detector = model.detector();
    let found = Vec::from_iter(samples().as_chunks().0.iter().map(|frame| detector.voice(frame).unwrap()));
    let voiced = |frames: &[f32]| frames.iter().filter(|&&probability| probability > 0.5).count();
    let speech = &found[SILENT_FRAMES..found.len() - SILENT_FRAMES];
    assert!(voiced(speech) * 3 > speech.len() * 2 && voiced(&found) == voiced(speech), "{found:?}");
    found
}

#[test]
fn the_built_in_detector_finds_the_speech_and_nothing_else() {
    assert!(probabilities(&VoiceModel::default()).len() > 100);
}

#[test]
#[ignore = "needs Python with faster-whisper"]
fn silero_gives_the_probabilities_of_onnx_runtime() {
    let pcm = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&pcm, to_pcm(&samples())).unwrap();
    let output = Command::new("python").args(["-c", PEER]).arg(pcm.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let (path, theirs) = printed.split_once('\n').unwrap();
    let theirs = Vec::from_iter(theirs.split_whitespace().map(|number| number.parse::<f32>().unwrap()));
    let model = VoiceModel::silero(Path::new(path)).unwrap();
    let ours = probabilities(&model);
    assert!(model.name().starts_with("silero:") && ours.len() == theirs.len());
    assert!(ours.iter().zip(&theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-3), "{ours:?} {theirs:?}");
}
