//! Intents and slots from text, by a grammar in Home Assistant's hassil YAML. Nothing here touches a file.
//!
//! The templates become a graph of word fragments (`fragments`), and that a graph of normalised words (`graph`).
//! A transcript becomes a small graph of its readings (`hypothesis`). `search` walks the two together: first for an exact
//! match, then with the repairs that `repairs` allows, and then letter by letter, to see how near another meaning is.

mod blocking;
mod confusable;
mod explanation;
mod file;
mod fragments;
mod graph;
mod hypothesis;
mod matcher;
mod range;
mod repairs;
mod search;
mod template;
mod words;

pub use matcher::{Matcher, Understood};

use misheard_core::commands::summary::Confusables;

use blocking::Phrase;
use file::File;
use fragments::Fragments;
use graph::Graph;
use words::Reader;

/// The confidence under which a nearest match is better rejected. `docs/measurements.md` has the figures.
pub const DEFAULT_REJECT_BELOW: f64 = 0.7;

/// Why a grammar cannot be used, or a text cannot be matched against it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    /// The line of the grammar, from 1, where one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl Error {
    fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: (line > 0).then_some(line), cause: cause.into() }
    }
}

/// A checked and compiled grammar. Threads can share it, each with its own [`Matcher`].
#[derive(Debug)]
pub struct Grammar {
    language: String,
    ignore_whitespace: bool,
    digest: String,
    content_digest: String,
    graph: Graph,
}

impl Grammar {
    /// Reads a grammar. Its language is `language` if given, else the file's own, else English.
    pub fn parse(yaml: &str, language: Option<&str>) -> Result<Self, Error> {
        let file = File::parse(yaml)?;
        let own = file.language.as_ref().filter(|_| language.is_none());
        let language = language.or(own.map(|own| own.value.as_str())).unwrap_or("en").to_owned();
        let ignore_whitespace = file.settings.ignore_whitespace;
        let mut reader = Reader::new(&language, ignore_whitespace)
            .map_err(|error| Error::at(own.map_or(0, file::line), error.to_string()))?;
        let mut graph = Graph::new(Fragments::new(&file, &language, &mut reader)?, &file.skip_words, &mut reader)?;
        graph.blocking = Phrase::all(&language, &file.block_words, &mut reader);
        let digest = short_hash(&(repairs::VERSION, &language, &file));
        let content_digest = short_hash(&(&file.language, &file));
        Ok(Self { language, ignore_whitespace, digest, content_digest, graph })
    }

    /// The tag of the language whose numbers and spellings apply.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// A short hash of the content. Comments, quoting, line ends and the order of keys do not change it.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The same of the file alone, whatever the language given and the version of the matcher. Locks hold it.
    pub fn content_digest(&self) -> &str {
        &self.content_digest
    }

    /// The pairs of sentences with different meanings that one slip would confuse.
    pub fn confusables(&self) -> Confusables {
        confusable::find(&self.graph, self.matcher())
    }

    /// A matcher to keep for many texts, since it caches normalised words.
    pub fn matcher(&self) -> Matcher<'_> {
        let reader = Reader::new(&self.language, self.ignore_whitespace).expect("`parse` checked the language");
        Matcher::new(&self.graph, reader)
    }
}

fn short_hash(content: &impl serde::Serialize) -> String {
    blake3::hash(&serde_json::to_vec(content).expect("every key is a string")).to_hex()[..12].to_owned()
}
