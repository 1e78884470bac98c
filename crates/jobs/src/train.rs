//! The rows to fine-tune on, once it is sure that they do not leak into the test set.

use std::path::{Path, PathBuf};

use misheard_audio::{Audio, Selection, to_pcm};
use misheard_core::audit::Leakage;
use misheard_core::{Piece, Settings};
use misheard_formats::{InputOptions, Manifest, Training, read_clips};
use serde::Serialize;

use crate::Error;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The folder that `split` wrote.
    pub sets: PathBuf,
    pub language: Option<String>,
    pub shared_prompts: bool,
    pub shared_speakers: bool,
}

/// Of an audio file: the offset, the duration and the channel.
pub type Part = (f64, Option<f64>, Option<usize>);

#[derive(Serialize)]
pub struct Example {
    pub id: String,
    pub text: String,
    pub lang: String,
    pub audio: PathBuf,
    pub part: Part,
    pub weight: f64,
}

#[derive(Serialize)]
pub struct Examples {
    pub train: Vec<Example>,
    pub dev: Vec<Example>,
    pub warnings: Vec<String>,
}

pub fn examples(request: &Request) -> Result<Examples, Error> {
    let [train, dev, test] = ["train", "dev", "test"].map(|name| request.sets.join(format!("{name}.jsonl")));
    let has_dev = dev.metadata().is_ok_and(|file| file.len() > 0);
    let paths = Vec::from_iter([train.clone()].into_iter().chain(has_dev.then(|| dev.clone())));
    let training = Training { paths, shared_prompts: request.shared_prompts, ..Training::default() };
    let mut settings = Settings { language: request.language.clone(), ..Settings::default() };
    training.add_slice(&mut settings);
    let train = read(&train, true)?;
    let dev = if has_dev { read(&dev, false)? } else { Vec::new() };

    let mut tested = Manifest::read(&test, &InputOptions::default())?.rows;
    let seen = training.mark_rows(&mut tested, true, &settings)?.expect("there is training data");
    match leak(request, &seen.leakage) {
        Some(cause) => Err(Error::file(&test, cause)),
        None => Ok(Examples { train, dev, warnings: seen.warnings }),
    }
}

fn leak(request: &Request, leakage: &Leakage) -> Option<String> {
    let remedy = "make the sets with `misheard split`";
    if let Some(first) = leakage.seen_rows.first() {
        let is_text = leakage.seen_rows.iter().flat_map(|row| &row.shares).all(|way| way.ends_with("text"));
        return Some(format!(
            "train or dev leaks into {} of its rows, such as {:?} by its {}; {remedy}{}",
            leakage.seen_rows.len(),
            first.id,
            first.shares.join(" and ").replace('_', " "),
            if is_text { ", or give --shared-prompts if all speakers read the same prompts" } else { "" }
        ));
    }
    let rows = leakage.overlap.speaker.filter(|&rows| rows > 0 && !request.shared_speakers)?;
    Some(format!(
        "train or dev has the speakers of {rows} of its rows; {remedy}, or give --shared-speakers to adapt to these people"
    ))
}

fn read(path: &Path, has_weights: bool) -> Result<Vec<Example>, Error> {
    let Manifest { rows, fields, .. } = Manifest::read(path, &InputOptions::default())?;
    let mut examples = Vec::new();
    let (clips, _) = read_clips(&[path.to_owned()], None)?;
    if clips.len() != rows.len() {
        return Err(Error::file(path, "it has a row of totals among its clips; remove it"));
    }
    for ((row, fields), clip) in rows.into_iter().zip(fields).zip(clips) {
        let fault = |cause: &str| Error::file(path, format!("the row {:?} {cause}", row.id));
        if matches!(row.reference.pieces[..], [Piece::Choice(_)]) {
            return Err(fault("has several references; keep the one to train on"));
        }
        let weight = fields.get("weight").filter(|_| has_weights);
        let weight = weight.map_or(Some(1.0), |weight| weight.as_f64().filter(|&weight| weight > 0.0));
        let weight = weight.ok_or_else(|| fault("has a weight that is not a number over 0"))?;
        let Selection { offset, duration, channel, .. } = clip.selection();
        let text = row.reference.text;
        let part = (offset, duration, channel);
        examples.push(Example { id: row.id, text, lang: row.facts.language, audio: clip.path, part, weight });
    }
    Ok(examples)
}

/// The example's audio as 16-bit samples at 16 kHz.
pub fn samples(audio: &Path, (offset, duration, channel): Part) -> Result<Vec<u8>, Error> {
    let fault = |cause: misheard_audio::Error| misheard_formats::Error::Mismatch(cause.to_string());
    let mut opened = Audio::open(audio, Selection { offset, duration, channel, track: None }).map_err(fault)?;
    let samples = opened.read_all().map_err(fault)?;
    opened.facts().damage.map_or_else(|| Ok(to_pcm(&samples)), |damage| Err(Error::file(audio, damage)))
}
