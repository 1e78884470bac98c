//! Locks references or labels, so that a later edit is refused.

use std::path::PathBuf;

use misheard_core::commands::Success;
use misheard_core::summary::{Frozen, SCHEMA};
use misheard_formats::{Contents, InputReport};
use misheard_options::{Confidence, ReferenceOptions, read_grammar};
use misheard_store::{Freezing, Lock, SystemSettings};
use serde::Serialize;

use crate::{Error, Sink};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub reference: PathBuf,
    /// How the references were made, in the user's words.
    pub made: Option<String>,
    /// For labels of commands.
    pub success: Option<Success>,
    pub grammar: Option<PathBuf>,
    pub reject_below: Option<Confidence>,
    pub reading: ReferenceOptions,
}

/// Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Locked {
    schema: u32,
    /// The path of the lock.
    pub lock: String,
    pub rows: u64,
    /// False where the lock that was there already said the same.
    pub written: bool,
    pub frozen: Frozen,
}

pub fn run(request: &Request, sink: &dyn Sink) -> Result<Locked, Error> {
    let (contents, reading) = contents(request)?;
    reading.notes.iter().for_each(|note| sink.note(note));
    reading.warnings.iter().for_each(|warning| sink.warning(warning));
    let grammar = request.grammar.as_deref().map(|path| read_grammar(path, None)).transpose()?;
    let system = SystemSettings {
        grammar: grammar.map(|grammar| grammar.content_digest().to_owned()),
        reject_below: request.reject_below.map(|confidence| confidence.0),
    };
    let Freezing { path, frozen, written, changes } =
        Lock::freeze(&request.reference, &contents, request.made.as_deref(), system)?;
    if !changes.is_empty() {
        sink.warning(&format!("this replaces the earlier lock\n  {}", changes.join("\n  ")));
    }
    if frozen.made.is_none() {
        sink.note("say how the references were made with --made, and reports will quote it");
    }
    Ok(Locked { schema: SCHEMA, lock: path.display().to_string(), rows: contents.rows(), written, frozen })
}

pub(crate) fn contents(request: &Request) -> Result<(Contents, InputReport), Error> {
    let path = &request.reference;
    let input = request.reading.input_options();
    let are_labels = request.success.is_some() || request.grammar.is_some() || request.reject_below.is_some();
    if !are_labels && !Contents::are_labels(path, &input) {
        return Ok(Contents::of_references(path, &input)?);
    }
    let (mut contents, reading) = Contents::of_labels(path, &input)?;
    contents.rule = Some(Lock::success(request.success, Lock::beside(path)?.as_ref()).to_string());
    // Labels need have no text; where `score` can read one, the same lock serves it.
    if let Ok((texts, _)) = Contents::of_references(path, &input) {
        contents.join(texts);
    }
    Ok((contents, reading))
}
