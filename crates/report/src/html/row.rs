//! A row as the page script reads it. The types at the top of `data.js` mirror these.

use misheard_core::{ErrorKind, Layout, Op, Row, Scored, Step, slice_value};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::sections::row_severity;

/// More than a word and its space take, so that the text for searching outlasts the steps shown.
const CHARACTERS_PER_STEP: usize = 16;

#[derive(Serialize)]
pub(super) struct PageRow {
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    language: String,
    values: Vec<String>,
    /// The reference, then each hypothesis, as typed: what a search looks in.
    texts: Vec<String>,
    /// Held as JSON, which is compact and tells the row's share of the page.
    results: Box<RawValue>,
    #[serde(skip)]
    pub audio: String,
    #[serde(skip)]
    audio_span: Option<(f64, f64)>,
    #[serde(skip)]
    pub is_cut: bool,
    #[serde(skip)]
    pub has_sentences: bool,
}

#[derive(Serialize)]
struct SystemResult<'a> {
    missing: bool,
    skipped: bool,
    errors: u64,
    size: u64,
    weight: f64,
    /// The row's severity and its reasons, in words.
    why: Option<String>,
    steps: Vec<PageStep<'a>>,
    layout: Layout,
    /// The steps left off the end.
    cut: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PageStep<'a> {
    /// A hit typed alike on both sides, as most steps are.
    Same(&'a str),
    Other(&'static str, Option<&'a str>, Option<&'a str>, Option<ErrorKind>),
}

impl<'a> From<Step<'a>> for PageStep<'a> {
    fn from(step: Step<'a>) -> Self {
        let [reference, hypothesis] = [step.reference, step.hypothesis].map(|side| side.map(|side| side.raw));
        let mark = match (step.op, reference) {
            (Op::Hit, Some(word)) if reference == hypothesis => return Self::Same(word),
            (Op::Hit, _) => "",
            (Op::Substitute, _) => "S",
            (Op::Delete, _) => "D",
            (Op::Insert, _) => "I",
        };
        Self::Other(mark, reference, hypothesis, step.kind)
    }
}

/// A row's value in each column, as its slices are named.
pub(super) fn values_of(row: &Row) -> Vec<String> {
    row.facts.columns.iter().map(|cell| slice_value(cell).into_owned()).collect()
}

impl PageRow {
    pub fn new(row: &Row, scored: &[Scored], most_steps: usize) -> Self {
        let most_steps = (most_steps / scored.len().max(1)).max(1);
        let mut results = Vec::new();
        for (system, scored) in scored.iter().enumerate() {
            results.push(SystemResult {
                missing: row.hypotheses.get(system).is_some_and(|hypothesis| hypothesis.missing),
                skipped: scored.skipped,
                errors: scored.counts.errors(),
                size: scored.counts.ref_len(),
                weight: scored.badness(),
                why: row_severity(scored),
                steps: scored.alignment.steps().take(most_steps).map(PageStep::from).collect(),
                layout: scored.layout.up_to(most_steps),
                cut: scored.alignment.steps().len().saturating_sub(most_steps),
            });
        }
        let hypotheses = row.hypotheses.iter().map(|h| if h.missing { "" } else { &h.transcript.text });
        let texts = [&*row.reference.text].into_iter().chain(hypotheses);
        Self {
            id: row.id.clone(),
            language: row.facts.language.clone(),
            values: values_of(row),
            texts: texts.map(|text| text.chars().take(most_steps * CHARACTERS_PER_STEP).collect()).collect(),
            has_sentences: scored.iter().any(|scored| scored.layout.spaces.is_some()),
            is_cut: results.iter().any(|result| result.cut > 0),
            results: to_raw_value(&results).expect("strings and numbers always serialise"),
            audio: row.facts.audio.clone(),
            audio_span: row.facts.audio_span,
        }
    }

    pub fn bytes(&self) -> usize {
        let strings = self.texts.iter().chain(&self.values).chain([&self.id, &self.audio]);
        self.results.get().len() + strings.map(String::len).sum::<usize>()
    }

    /// Where the row's audio plays from, if it has any and that is a file or a web address.
    pub fn audio(&self, link: &dyn Fn(&str) -> String) -> Option<String> {
        let link = Some(&self.audio).filter(|audio| !audio.is_empty()).map(|audio| link(audio))?;
        let scheme = link.split(['/', '?', '#']).next()?.split_once(':').map(|(scheme, _)| scheme.to_lowercase());
        if link.is_empty() || !matches!(scheme.as_deref(), None | Some("http" | "https" | "file")) {
            return None;
        }
        Some(match self.audio_span {
            Some((start, end)) => format!("{}#t={start:.3},{end:.3}", link.split('#').next()?),
            None => link,
        })
    }
}
