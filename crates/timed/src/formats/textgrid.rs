//! Praat's TextGrid, long or short. Both are the same numbers, quoted texts and flags; all else is comment.

use super::number;
use super::tiers::{self, Interval, Tier};
use crate::error::{Quoted, quote};
use crate::recordings::Parsed;
use crate::{Cause, Markup, ParseError};

#[derive(Debug, thiserror::Error)]
pub enum TextGridError {
    #[error(
        "a TextGrid starts with `File type = \"ooTextFile\"` and `Object class = \"TextGrid\"`; save it from Praat as a text file"
    )]
    NoHeader,
    #[error("{0} is expected here; the file may be cut short, or a count in it wrong")]
    Expected(&'static str),
    #[error("{0} is no kind of tier")]
    TierClass(Quoted),
    #[error("more follows the last tier; a count in the file is wrong")]
    Leftover,
}

pub(crate) fn is_header(line: &str) -> bool {
    line.starts_with("File type") && line.contains("ooTextFile")
}

pub(crate) fn read(text: &str, markup: Markup) -> Result<Parsed, ParseError> {
    let mut values = Values { rest: text };
    let tiers = values
        .tiers()
        .map_err(|cause| ParseError::at(super::lines(&text[..text.len() - values.rest.len()]).count().max(1), cause))?;
    tiers::speech("TextGrid", &tiers, markup).map_err(ParseError::new)?.ok_or(ParseError::new(Cause::NoSpeechTier))
}

enum Value {
    Number(f64),
    Text(String),
}

struct Values<'a> {
    rest: &'a str,
}

impl Values<'_> {
    fn tiers(&mut self) -> Result<Vec<Tier>, TextGridError> {
        let header = [self.text().unwrap_or_default(), self.text().unwrap_or_default()];
        if !header[0].starts_with("ooTextFile") || header[1] != "TextGrid" {
            return Err(TextGridError::NoHeader);
        }
        self.span()?;
        let count = if self.rest.trim().ends_with("<absent>") { 0 } else { self.number()? as usize };
        let tiers = (0..count).map(|_| self.tier()).collect::<Result<_, _>>()?;
        if self.next().is_some() { Err(TextGridError::Leftover) } else { Ok(tiers) }
    }

    fn tier(&mut self) -> Result<Tier, TextGridError> {
        let class = self.text()?;
        let mut tier = Tier { name: self.text()?, speaker: String::new(), is_dependent: false, intervals: Vec::new() };
        self.span()?;
        for _ in 0..self.number()? as usize {
            match class.as_str() {
                "IntervalTier" => {
                    let (start, end) = self.span()?;
                    tier.intervals.push(Interval { start: Some(start), end: Some(end), text: self.text()? });
                }
                // Points mark tones and events.
                "TextTier" => drop((self.number()?, self.text()?)),
                _ => return Err(TextGridError::TierClass(quote(&class))),
            }
        }
        Ok(tier)
    }

    fn span(&mut self) -> Result<(f64, f64), TextGridError> {
        Ok((self.number()?, self.number()?))
    }

    fn number(&mut self) -> Result<f64, TextGridError> {
        if let Some(Value::Number(number)) = self.next() {
            Ok(number)
        } else {
            Err(TextGridError::Expected("a number"))
        }
    }

    fn text(&mut self) -> Result<String, TextGridError> {
        if let Some(Value::Text(text)) = self.next() {
            Ok(text)
        } else {
            Err(TextGridError::Expected("a text in quotation marks"))
        }
    }

    fn next(&mut self) -> Option<Value> {
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '=');
            if self.rest.starts_with('"') {
                return self.quoted().map(Value::Text);
            }
            let is_comment = self.rest.starts_with('!');
            let ends = |c: char| if is_comment { c == '\n' || c == '\r' } else { c.is_whitespace() || c == '=' };
            let (word, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
            self.rest = rest;
            if word.is_empty() {
                return None;
            } else if let Some(number) = number(word) {
                return Some(Value::Number(number));
            }
        }
    }

    /// A quotation mark inside the text is doubled.
    fn quoted(&mut self) -> Option<String> {
        let mut parts = Vec::new();
        while let Some(inside) = self.rest.strip_prefix('"') {
            let (part, rest) = inside.split_once('"')?;
            parts.push(part);
            self.rest = rest;
        }
        Some(parts.join("\""))
    }
}
