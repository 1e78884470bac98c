//! Applies the rules for one side. A cursor passes over the text, and at each byte the first rule that fits is taken.

use std::ops::Range;

use misheard_core::{Edit, Piece, Transcript};

use super::{GlmInput, Rule};
use crate::segment::{Item, Token};
use crate::{Markup, parse_markup};

#[derive(Debug)]
pub struct Rewriter {
    /// By their first byte, in the file's order.
    rules: Vec<Vec<Rule>>,
    input: GlmInput,
}

/// Some words as the rules see them: one space around each, and around each round bracket.
struct Spaced {
    text: String,
    upper: Vec<u8>,
    /// Each word's start in `text`, and its bytes in the transcript.
    words: Vec<(usize, Range<usize>)>,
}

impl Spaced {
    fn new(whole: &str, span: Range<usize>) -> Self {
        let mut text = String::from(" ");
        let mut words = Vec::new();
        for word in whole[span].split_whitespace() {
            let start = word.as_ptr().addr() - whole.as_ptr().addr();
            words.push((text.len(), start..start + word.len()));
            text.extend([&word.replace('(', "( ").replace(')', " )"), " "]);
        }
        Self { upper: text.to_ascii_uppercase().into_bytes(), text, words }
    }
}

impl Rewriter {
    pub(super) fn new<'a>(rules: impl Iterator<Item = &'a Rule>, input: GlmInput) -> Self {
        let mut by_byte = vec![Vec::new(); 256];
        rules.for_each(|rule| by_byte[usize::from(rule.from.as_bytes()[0])].push(rule.clone()));
        Self { rules: by_byte, input }
    }

    /// No rule reaches from one line, or one reading, into the next.
    pub fn rewrite(&self, transcript: &mut Transcript) {
        let mut spans = Vec::new();
        leaves(&transcript.pieces, &mut spans);
        if transcript.pieces.is_empty() {
            spans.push(0..transcript.text.len());
        }
        let mut edits = Vec::new();
        let mut line_starts = transcript.lines.iter().map(|line| line.span.start).peekable();
        for mut span in spans {
            while let Some(start) = line_starts.next_if(|&start| start < span.end) {
                if start > span.start {
                    self.find_edits(&transcript.text, span.start..start, &mut edits);
                    span.start = start;
                }
            }
            self.find_edits(&transcript.text, span, &mut edits);
        }
        if !edits.is_empty() {
            *transcript = transcript.edited(&edits);
        }
    }

    /// A CTM's words are rewritten one by one, and share their time among those that they become.
    pub(crate) fn rewrite_item(&self, item: Item) -> Vec<Item> {
        let mut readings = match item {
            Item::Word(token) => self.readings_of(&token),
            Item::Choice(branches) => {
                let of_branch = |branch: Vec<Token>| in_turn(branch.iter().map(|token| self.readings_of(token)));
                branches.into_iter().flat_map(of_branch).collect()
            }
            Item::Text(mut transcript) => {
                self.rewrite(&mut transcript);
                return vec![Item::Text(transcript)];
            }
        };
        if readings.len() == 1 {
            readings.remove(0).into_iter().map(Item::Word).collect()
        } else {
            vec![Item::Choice(readings)]
        }
    }

    fn readings_of(&self, token: &Token) -> Vec<Vec<Token>> {
        let mut rewritten = Transcript { text: token.text.clone(), ..Transcript::default() };
        self.rewrite(&mut rewritten);
        if rewritten.text == token.text {
            return vec![vec![token.clone()]];
        }
        let whole = [Piece::Text(0..rewritten.text.len())];
        let pieces = if rewritten.pieces.is_empty() { &whole[..] } else { &rewritten.pieces };
        let markup = Markup { alternatives: false, optional_words: self.input.optional_words };
        let timed = |words: Vec<String>| {
            let share = token.start.zip(token.end).map(|(start, end)| (start, (end - start) / words.len() as f64));
            // csrfilt.sh writes a start and a duration of three decimals.
            let rounded = |seconds: f64| (seconds * 1000.0).round() / 1000.0;
            let part = |(at, text): (usize, String)| {
                let start = share.map(|(start, duration)| rounded(start + duration * at as f64));
                let end = start.zip(share).map(|(start, (_, duration))| start + rounded(duration));
                Token { start, end, optional: markup.is_optional(&text), text, ..token.clone() }
            };
            words.into_iter().enumerate().map(part).collect()
        };
        word_lists(pieces, &rewritten.text).into_iter().map(timed).collect()
    }

    fn find_edits(&self, whole: &str, span: Range<usize>, edits: &mut Vec<Edit>) {
        let Spaced { text, upper, words } = Spaced::new(whole, span);
        let mut output = String::new();
        let mut first_word = 0;
        let mut at = 0;
        while let Some(next) = text[at..].chars().next() {
            let fits = |rule: &&Rule| {
                let rest = upper[at..].strip_prefix(rule.from.as_bytes());
                rest.is_some_and(|rest| rest.starts_with(rule.after.as_bytes()))
                    && upper[..at].ends_with(rule.before.as_bytes())
            };
            let rule = self.rules[usize::from(upper[at])].iter().find(fits);
            let length = rule.map_or(next.len_utf8(), |rule| rule.from.len());
            match rule {
                Some(rule) => output.push_str(&in_case_of(&text[at..at + length], &rule.to)),
                None => output.push(next),
            }
            at += length;
            // The words that the cursor has passed become one edit, once a space parts them from what is to come.
            let passed = first_word + words[first_word..].iter().take_while(|word| word.0 < at).count();
            let is_between_words =
                at == text.len() || words.get(passed).is_some_and(|word| word.0 == at) && output.ends_with(' ');
            if is_between_words && passed > first_word {
                let span = words[first_word].1.start..words[passed - 1].1.end;
                edits.extend(self.edit(whole, span, &std::mem::take(&mut output)));
                first_word = passed;
            }
        }
    }

    /// `None` if `output` is what stands there.
    fn edit(&self, whole: &str, span: Range<usize>, output: &str) -> Option<Edit> {
        let output = if self.input.split_hyphens { without_hyphens(output) } else { output.to_owned() };
        let words = Vec::from_iter(output.split_whitespace());
        let text = match words[..] {
            // Each word that an optional word becomes is optional.
            ["(", ref inside @ .., ")"] if !output.contains('{') => {
                Vec::from_iter(inside.iter().map(|word| format!("({word})"))).join(" ")
            }
            _ => words.join(" ").replace("( ", "(").replace(" )", ")"),
        };
        if text == whole[span.clone()] {
            return None;
        }
        let mut replacement = Transcript { text, ..Transcript::default() };
        // The rules' braces are balanced, so any that are not were plain text in the transcript, and stay so.
        let _ =
            parse_markup(&mut replacement, Markup { alternatives: true, optional_words: self.input.optional_words });
        Some(Edit { span, replacement })
    }
}

/// Rules are written in capitals, which would make every word that they write look like a name.
fn in_case_of(original: &str, replacement: &str) -> String {
    if !original.contains(char::is_lowercase) && original.contains(char::is_uppercase) {
        return replacement.to_owned();
    }
    let mut written = replacement.to_ascii_lowercase();
    if original.trim_start().starts_with(char::is_uppercase)
        && let Some(first) = written.find(|c: char| c.is_ascii_alphabetic())
    {
        written[first..=first].make_ascii_uppercase();
    }
    written
}

/// A hyphen at the edge of a word marks a fragment, and stays.
fn without_hyphens(text: &str) -> String {
    let mut chars = Vec::from_iter(text.chars());
    for at in 1..chars.len().saturating_sub(1) {
        if chars[at] == '-' && !"( ".contains(chars[at - 1]) && !") ".contains(chars[at + 1]) {
            chars[at] = ' ';
        }
    }
    String::from_iter(chars)
}

fn leaves(pieces: &[Piece], spans: &mut Vec<Range<usize>>) {
    for piece in pieces {
        match piece {
            Piece::Text(span) | Piece::Optional(span) => spans.push(span.clone()),
            Piece::Choice(readings) => readings.iter().for_each(|reading| leaves(reading, spans)),
        }
    }
}

/// Every reading of `pieces`.
fn word_lists(pieces: &[Piece], text: &str) -> Vec<Vec<String>> {
    in_turn(pieces.iter().map(|piece| match piece {
        Piece::Text(span) => vec![text[span.clone()].split_whitespace().map(str::to_owned).collect()],
        Piece::Optional(span) => vec![vec![format!("({})", &text[span.clone()])]],
        Piece::Choice(readings) => readings.iter().flat_map(|reading| word_lists(reading, text)).collect(),
    }))
}

/// Each way to take one reading of every part, up to [`MAX_READINGS`].
fn in_turn<T: Clone>(parts: impl Iterator<Item = Vec<Vec<T>>>) -> Vec<Vec<T>> {
    parts.fold(vec![Vec::new()], |so_far, readings| {
        let joined = so_far.iter().flat_map(|start| readings.iter().map(move |reading| [&start[..], reading].concat()));
        joined.take(MAX_READINGS).collect()
    })
}

/// Of one word of a CTM, or one branch of its alternatives. NIST's rules give at most four.
const MAX_READINGS: usize = 1000;
