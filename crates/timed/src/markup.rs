//! NIST's markup: `{ a / b / @ }`, `(optional)` and `word;tag`.

use std::borrow::Cow;
use std::ops::Range;

use misheard_core::{Piece, Transcript};

use crate::error::{Quoted, quote};

/// Real references nest two or three deep.
const MAX_DEPTH: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum MarkupError {
    #[error("the `}}` at {0} has no `{{`")]
    NeverOpened(Quoted),
    #[error("the `{{` at {0} is never closed; add a `}}`")]
    NeverClosed(Quoted),
    #[error("alternatives nest more than {MAX_DEPTH} deep")]
    TooDeep,
}

/// Which markup is read; the rest stays text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Markup {
    pub alternatives: bool,
    pub optional_words: bool,
}

impl Markup {
    pub(crate) fn is_optional(self, word: &str) -> bool {
        self.optional_words && word.len() > 2 && word.starts_with('(') && word.ends_with(')')
    }
}

/// Fills `pieces` from `text`. They stay as they are if there is no markup, or if they are filled already.
pub fn parse_markup(transcript: &mut Transcript, markup: Markup) -> Result<(), MarkupError> {
    let text = transcript.text.as_str();
    let marked = markup.alternatives && text.contains(['{', '}', '@']) || markup.optional_words && text.contains('(');
    if !marked || !transcript.pieces.is_empty() {
        return Ok(());
    }
    let mut parser = Parser::default();
    let mut line_starts = transcript.lines.iter().map(|line| line.span.start).peekable();
    let mut at = 0;
    while let Some(offset) = text[at..].find(|c: char| !c.is_whitespace()) {
        let start = at + offset;
        let in_braces = !parser.open.is_empty();
        let is_mark = |c: char| markup.alternatives && (c == '{' || c == '}' || c == '/' && in_braces);
        let rest = &text[start..];
        at = start + rest.find(|c: char| c.is_whitespace() || is_mark(c)).unwrap_or(rest.len()).max(1);
        while line_starts.next_if(|&line| line <= start).is_some() {
            parser.in_run = false;
        }
        match &text[start..at] {
            "{" if markup.alternatives => parser.open(start)?,
            "}" if markup.alternatives => parser.close().ok_or_else(|| MarkupError::NeverOpened(quote(rest)))?,
            "/" if in_braces => parser.next_branch(),
            "@" if markup.alternatives => parser.mark(None),
            word if markup.is_optional(word) => parser.mark(Some(Piece::Optional(start + 1..at - 1))),
            _ => parser.word(start..at),
        }
    }
    if let Some(choice) = parser.open.last() {
        return Err(MarkupError::NeverClosed(quote(&text[choice.start..])));
    }
    if parser.has_markup {
        // No pieces would mean plain text, so a lone `@` needs an empty one.
        transcript.pieces = if parser.pieces.is_empty() { vec![Piece::Text(0..0)] } else { parser.pieces };
    }
    Ok(())
}

#[derive(Default)]
struct Parser {
    /// The branch being read.
    pieces: Vec<Piece>,
    open: Vec<OpenChoice>,
    /// The next word extends the last piece.
    in_run: bool,
    has_markup: bool,
}

struct OpenChoice {
    start: usize,
    before: Vec<Piece>,
    branches: Vec<Vec<Piece>>,
}

impl Parser {
    fn word(&mut self, span: Range<usize>) {
        match self.pieces.last_mut() {
            Some(Piece::Text(run)) if self.in_run => run.end = span.end,
            _ => self.pieces.push(Piece::Text(span)),
        }
        self.in_run = true;
    }

    fn mark(&mut self, piece: Option<Piece>) {
        self.pieces.extend(piece);
        self.in_run = false;
        self.has_markup = true;
    }

    fn open(&mut self, start: usize) -> Result<(), MarkupError> {
        if self.open.len() == MAX_DEPTH {
            return Err(MarkupError::TooDeep);
        }
        self.open.push(OpenChoice { start, before: std::mem::take(&mut self.pieces), branches: Vec::new() });
        Ok(())
    }

    fn next_branch(&mut self) {
        if let Some(choice) = self.open.last_mut() {
            choice.branches.push(std::mem::take(&mut self.pieces));
        }
    }

    fn close(&mut self) -> Option<()> {
        self.next_branch();
        let choice = self.open.pop()?;
        self.pieces = choice.before;
        self.mark(Some(Piece::Choice(choice.branches)));
        Some(())
    }
}

/// Removes sclite's tags, which follow a word after a `;`, and turns `\;` into a semicolon.
pub fn strip_word_tags(text: &str) -> Cow<'_, str> {
    if !text.contains(';') {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    let mut in_word = false;
    let mut in_tag = false;
    let mut depth = 0_usize;
    let mut chars = text.chars().peekable();
    while let Some(mut c) = chars.next() {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            '\\' => c = chars.next_if_eq(&';').unwrap_or(c),
            ';' => in_tag |= in_word,
            _ => {}
        }
        in_word = !(c.is_whitespace() || c == '{' || c == '}' || c == '/' && depth > 0);
        in_tag &= in_word;
        if !in_tag {
            out.push(c);
        }
    }
    Cow::Owned(out)
}
