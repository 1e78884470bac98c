//! One recording for a system. Its audio is not opened until the system wants it.

use std::fs::File;
use std::io::{Cursor, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use misheard_audio::{Audio, Error, Selection, wav_header};
use misheard_core::bench::FailureKind;
use misheard_speech::Request;

use crate::{Batch, Progress, Reply, Report};

pub struct Input {
    pub id: String,
    pub source: Source,
    pub selection: Selection,
    pub request: Request,
}

pub enum Source {
    /// `-` is standard input.
    File(PathBuf),
    /// The same with no header: 16-bit little-endian mono at this rate.
    Raw { path: PathBuf, rate: u32 },
    /// A file's contents. `name` is for messages.
    Bytes { name: String, bytes: Arc<[u8]> },
}

impl Source {
    pub fn is_standard_input(&self) -> bool {
        matches!(self, Self::File(path) | Self::Raw { path, .. } if path == Path::new("-"))
    }
}

impl Input {
    /// What `answer` makes of all its samples, if they can be read.
    pub(crate) fn answer_with(&self, answer: impl FnOnce(&[f32]) -> Reply) -> Reply {
        match self.open().and_then(|mut audio| Ok((audio.read_all()?, audio.facts()))) {
            Ok((samples, facts)) => Reply { audio: Some(facts), ..answer(&samples) },
            Err(error) => Reply::failed(FailureKind::BadAudio, error),
        }
    }

    pub fn open(&self) -> Result<Audio, Error> {
        let header = Cursor::new(match self.source {
            Source::Raw { rate, .. } => wav_header(rate, None),
            _ => Vec::new(),
        });
        match &self.source {
            source if source.is_standard_input() => {
                Audio::from_stream("standard input", header.chain(std::io::stdin()), self.selection)
            }
            Source::File(path) => Audio::open(path, self.selection),
            Source::Raw { path, .. } => {
                let name = path.display().to_string();
                let file = File::open(path).map_err(|error| Error { path: name.clone(), cause: error.to_string() })?;
                Audio::from_stream(&name, header.chain(file), self.selection)
            }
            Source::Bytes { name, bytes } => Audio::part_of_bytes(name, Arc::clone(bytes), self.selection),
        }
    }
}

/// For a system that takes one whole recording at a time: `answer` gets each input with its samples.
pub(crate) fn one_by_one(
    batch: Batch<'_>,
    report: Report<'_>,
    answer: impl Fn(&Input, &[f32]) -> Reply,
) -> ControlFlow<()> {
    for input in batch {
        let reply = input.answer_with(|samples| answer(&input, samples));
        report(Progress::Reply(Box::new(reply)))?;
    }
    ControlFlow::Continue(())
}
