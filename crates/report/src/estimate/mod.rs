//! The views of a sample, and of the estimates that its labels give.

mod sample;
mod sections;
mod slices;
mod verdict;

use misheard_sampling::summary::{Amount, Estimated, Next};

pub use sample::{next_in_words, sample_terminal};

use crate::html::{Page, basis_of_run};
use crate::layout::{Block, Section};
use crate::notebook::Notebook;
use crate::terminal::signed;
use crate::words::{count, counted, frozen_in_words, printable};

const TERMINAL_SLICES: usize = 12;
const PAGE_SLICES: usize = 200;

fn with_verdict(estimated: &Estimated) -> Vec<Section> {
    Section::lead(verdict::sentences(estimated))
        .into_iter()
        .chain(sections::sections(estimated, TERMINAL_SLICES))
        .collect()
}

/// The verdict and the figures, without their notes, warnings and next step.
pub fn estimate_terminal(estimated: &Estimated) -> String {
    signed(&with_verdict(estimated), &estimated.signature)
}

/// The terminal's figures as a notebook shows them, under `warnings`.
pub fn estimate_notebook(estimated: &Estimated, warnings: &[String]) -> String {
    let sections = with_verdict(estimated);
    Notebook { warnings, sections, signature: &estimated.signature, choice: String::new(), rows: Vec::new() }
        .to_string()
}

/// The page. `inputs` are the files that were read.
pub fn estimate_html(estimated: &Estimated, inputs: &[String]) -> String {
    let method = "Each total is a regression's prediction for the whole pool, from the outputs' lengths and \
        disagreement, plus the labelled clips' residuals, weighted by the inverse of their probabilities.";
    let next = |Next { first, command }: &Next| {
        let first = first.as_ref().map(|first| format!("{first}, then run ")).unwrap_or_default();
        printable(&format!("{first}{command}"))
    };
    let basis = vec![
        ("Pool", vec![amount(&estimated.pool)]),
        ("Labelled", vec![amount(&estimated.labelled)]),
        ("References", vec![frozen_in_words(estimated.frozen.as_ref())]),
        ("Method", vec![method.into(), sections::SCOPE.into()]),
        ("Next", estimated.next.iter().map(next).collect()),
    ];
    let page = Page {
        systems: estimated.systems.iter().map(|system| system.name.as_str()).collect(),
        has_warnings: !estimated.warnings.is_empty(),
        verdict: verdict::sentences(estimated),
        sections: sections::sections(estimated, PAGE_SLICES),
        basis: basis_of_run(inputs, basis, [&estimated.notes, &estimated.warnings], &estimated.signature),
        rows: None,
    };
    page.to_string()
}

/// Such as "120 clips (2,003 words, 12.5 minutes)".
fn amount(Amount { clips, words, minutes }: &Amount) -> String {
    let length = minutes.map(|it| format!(", {} minutes", self::minutes(it))).unwrap_or_default();
    format!("{} ({}{length})", counted(*clips, "clip"), counted(*words, "word"))
}

fn minutes(minutes: f64) -> String {
    if minutes < 100.0 { format!("{minutes:.1}") } else { count(minutes.round() as u64) }
}

fn left_out(shown: usize, all: usize) -> Option<Block> {
    (shown < all)
        .then(|| Block::Aside(format!("Showing {shown} of {} slices; --json has them all.", count(all as u64))))
}
