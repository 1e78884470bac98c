//! NIST's global mapping rules, `A => B / C __ D`, as `csrfilt.sh` applies them before sclite scores.

mod parse;
mod rewrite;

use std::sync::Arc;

use misheard_core::{Mapping, Transcript};
use regex_lite::Regex;

pub use parse::GlmError;
pub use rewrite::Rewriter;

/// The rules of one file, in its order.
#[derive(Clone, Debug)]
pub struct Glm {
    source: String,
    rules: Vec<Rule>,
    /// The pattern of each `INPUT_DEPENDENT_APPLICATION`.
    sections: Vec<Regex>,
}

/// All but `to` are as they are matched: in upper case, unless the file asks for exact case.
#[derive(Clone, Debug)]
struct Rule {
    from: String,
    to: String,
    before: String,
    after: String,
    /// `None` above the first section.
    section: Option<usize>,
}

/// A side of the score, by the names that sections are chosen with.
#[derive(Clone, Copy, Debug)]
pub struct GlmInput {
    /// `ctm`, `stm`, `trn` or `txt`.
    pub format: &'static str,
    pub is_reference: bool,
    /// As `csrfilt.sh -dh`.
    pub split_hyphens: bool,
    pub optional_words: bool,
}

impl Glm {
    /// The file's text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The rules for texts that come from no file, which are NIST's `txt`.
    pub fn mapping(&self, keeps_hyphens: bool, optional_words: bool) -> Arc<dyn Mapping> {
        let input =
            |is_reference| GlmInput { format: "txt", is_reference, split_hyphens: !keeps_hyphens, optional_words };
        Arc::new(BothSides { reference: self.rewriter(input(true)), hypothesis: self.rewriter(input(false)) })
    }

    pub fn rewriter(&self, input: GlmInput) -> Rewriter {
        let names = [input.format, if input.is_reference { "ref" } else { "hyp" }];
        let applies =
            Vec::from_iter(self.sections.iter().map(|pattern| names.iter().any(|name| pattern.is_match(name))));
        Rewriter::new(self.rules.iter().filter(|rule| rule.section.is_none_or(|section| applies[section])), input)
    }
}

#[derive(Debug)]
struct BothSides {
    reference: Rewriter,
    hypothesis: Rewriter,
}

impl Mapping for BothSides {
    fn rewritten(&self, transcript: &Transcript, is_reference: bool) -> Transcript {
        let mut rewritten = transcript.clone();
        if is_reference { &self.reference } else { &self.hypothesis }.rewrite(&mut rewritten);
        rewritten
    }
}
