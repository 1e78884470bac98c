//! The report as text, with colours that the caller may strip.

mod aligned;
mod table;

use anstyle::{AnsiColor, Style};
use misheard_core::Summary;
use misheard_core::audit::Audit;
use misheard_core::disagreement::{Passage, Piece, Version};
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::layout::{Block, Section};
use crate::sections::{ListLimits, audit_sections, led_sections};
use crate::words::{ISOLATES, clock, name, printable};

pub use aligned::aligned_row;

const WIDTH: usize = 100;
const SIGNATURE: &str = "signature:";
const MAX_PASSAGES: usize = 3;
pub(crate) const LIST_LIMITS: ListLimits = ListLimits { confusions: 8, each_kind: 2, slices: 12, terms: 8, row_ids: 4 };
const TITLE: Style = AnsiColor::Cyan.on_default().bold();
const STRONG: Style = Style::new().bold();
const QUIET: Style = Style::new().dimmed();

/// The answer and the figures of a run, in 100 columns, without its notes and warnings.
pub fn terminal(summary: &Summary) -> String {
    signed(&led_sections(summary, LIST_LIMITS), &summary.signature)
}

/// What an audit found, without its notes and warnings.
pub fn terminal_audit(audit: &Audit) -> String {
    unsigned(&audit_sections(audit))
}

pub(crate) fn unsigned(sections: &[Section]) -> String {
    draw(sections).join("\n")
}

pub(crate) fn signed(sections: &[Section], signature: &str) -> String {
    let mut lines = draw(sections);
    let indent = " ".repeat(SIGNATURE.len() + 1);
    let after_bars = WordSeparator::Custom(|line| Box::new(line.split_inclusive('|').map(Word::from)));
    let options =
        Options::new(WIDTH - indent.len()).word_separator(after_bars).word_splitter(WordSplitter::NoHyphenation);
    let signature = printable(signature);
    let signature = textwrap::wrap(&signature, options).join(&format!("\n{indent}"));
    lines.push(format!("{QUIET}{SIGNATURE}{QUIET:#} {signature}\n"));
    lines.join("\n")
}

pub(crate) fn draw(sections: &[Section]) -> Vec<String> {
    let mut lines = Vec::new();
    for (place, section) in sections.iter().enumerate() {
        // The answer comes first, and needs no title.
        if place > 0 {
            lines.extend(paragraph(&section.title, TITLE, ""));
        }
        for part in &section.parts {
            lines.extend(part.heading.iter().flat_map(|heading| paragraph(heading, STRONG, "")));
            let indent = if part.heading.is_some() { "  " } else { "" };
            lines.extend(part.blocks.iter().flat_map(|each| block(each, indent)));
        }
        lines.push(String::new());
    }
    lines
}

fn block(block: &Block, indent: &str) -> Vec<String> {
    match block {
        Block::Text(text) => paragraph(text, Style::new(), indent),
        Block::Aside(text) => paragraph(text, QUIET, indent),
        Block::Table(table) => table::lines(table, indent),
        Block::Rows(lead, rows) => {
            let rows: Vec<String> = rows.iter().map(|row| name(&row.id) + &row.detail).collect();
            paragraph(&format!("{lead} {}", rows.join(", ")), QUIET, &format!("{indent}  "))
        }
        Block::Plots(_) | Block::Trend(_) | Block::PriceChart(_) | Block::Turns(_) => Vec::new(),
        Block::Passages(passages) => passages.iter().take(MAX_PASSAGES).flat_map(|it| passage(it, indent)).collect(),
    }
}

/// Brackets stand for the page's marks, since colours may be stripped.
fn passage(passage: &Passage, indent: &str) -> Vec<String> {
    let from = passage.span.map(|[start, _]| format!(", from {}", clock(start))).unwrap_or_default();
    let mut lines = paragraph(&format!("{}{from}", name(&passage.id)), STRONG, indent);
    for Version { system, pieces } in &passage.versions {
        let marked = |Piece { text, differs }: &Piece| {
            let (words, space) = text.split_at(text.trim_end().len());
            if *differs { format!("[{words}]{space}") } else { text.clone() }
        };
        let text = if pieces.is_empty() { "(nothing)".into() } else { String::from_iter(pieces.iter().map(marked)) };
        lines.extend(paragraph(&format!("{}: {text}", name(system)), Style::new(), &format!("{indent}  ")));
    }
    lines
}

fn paragraph(text: &str, style: Style, indent: &str) -> Vec<String> {
    wrap(text, WIDTH - indent.len()).iter().map(|line| format!("{indent}{style}{line}{style:#}")).collect()
}

/// At least one line. All text of the sections passes through here on its way out.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let text = printable(&text.replace(ISOLATES, ""));
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
}

fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(unicode_width::UnicodeWidthStr::width(text)))
}
