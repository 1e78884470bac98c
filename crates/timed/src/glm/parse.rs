//! Reads a GLM file.

use misheard_core::Transcript;
use regex_lite::Regex;

use super::{Glm, Rule};
use crate::error::{Quoted, quote};
use crate::formats::lines;
use crate::{Markup, MarkupError, ParseError, parse_markup};

const LAYOUT: &str = "a rule is `A => B`, or `A => B / C __ D` between C and D";
/// NIST's largest file has about 2,500.
const MAX_RULES: usize = 100_000;

#[derive(Debug, thiserror::Error)]
pub enum GlmError {
    #[error("{0} has no `=>`; {LAYOUT}")]
    NoArrow(Quoted),
    #[error("nothing stands before the `=>`; {LAYOUT}")]
    NothingToReplace,
    #[error("a `/` is not followed by a context with `__`; {LAYOUT}, and alternatives are `[{{B / C}}]`")]
    NoSlot,
    #[error("the header line {0} has no value in quotation marks")]
    NoValue(Quoted),
    #[error("COPY_NO_HIT = 'F' would delete all that no rule matches; set it to 'T'")]
    DeletesTheRest,
    #[error("the pattern of INPUT_DEPENDENT_APPLICATION cannot be read: {0}")]
    Section(regex_lite::Error),
    #[error("it holds no rule; {LAYOUT}")]
    Empty,
    #[error("it is over the limit of {MAX_RULES} rules")]
    TooManyRules,
    #[error(transparent)]
    Markup(#[from] MarkupError),
}

struct Reader<'a> {
    glm: Glm,
    comment: &'a str,
    case_sensitive: bool,
}

impl Glm {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        // The first token of the file is its comment sign.
        let first = lines(text).flat_map(|(_, line)| line.split_whitespace()).next().unwrap_or_default();
        let is_sign = !first.is_empty() && first.chars().all(|c| ";#/!%".contains(c));
        let glm = Self { source: text.to_owned(), rules: Vec::new(), sections: Vec::new() };
        let comment = if is_sign && !first.starts_with(";;") { first } else { ";;" };
        let mut reader = Reader { glm, comment, case_sensitive: true };
        for (number, line) in lines(text) {
            reader.line(line).map_err(|cause| ParseError::at(number, cause))?;
        }
        let Reader { mut glm, case_sensitive, .. } = reader;
        for Rule { from, before, after, .. } in glm.rules.iter_mut().filter(|_| !case_sensitive) {
            [from, before, after].into_iter().for_each(|part| part.make_ascii_uppercase());
        }
        if glm.rules.is_empty() { Err(ParseError::new(GlmError::Empty)) } else { Ok(glm) }
    }
}

impl Reader<'_> {
    fn line(&mut self, line: &str) -> Result<(), GlmError> {
        let (content, comment) = line.split_once(self.comment).unwrap_or((line, ""));
        if let Some(header) = line.strip_prefix('*') {
            return self.header(header);
        } else if !content.trim().is_empty() {
            return self.rule(content);
        }
        if let Some(rest) = comment.trim_start().strip_prefix("INPUT_DEPENDENT_APPLICATION") {
            let pattern = rest.split('"').nth(1).ok_or_else(|| GlmError::NoValue(quote(line)))?;
            self.glm.sections.push(Regex::new(&pattern.to_lowercase()).map_err(GlmError::Section)?);
        }
        Ok(())
    }

    fn header(&mut self, header: &str) -> Result<(), GlmError> {
        let mut parts = header.split(['"', '\'']).map(str::to_uppercase);
        let (keyword, value) = parts.next().zip(parts.next()).ok_or_else(|| GlmError::NoValue(quote(header)))?;
        let is_true = value.starts_with(['T', 'Y']);
        if keyword.contains("CASE_SENSITIVE") {
            self.case_sensitive = is_true;
        }
        if keyword.contains("COPY_NO_HIT") && !is_true { Err(GlmError::DeletesTheRest) } else { Ok(()) }
    }

    fn rule(&mut self, rule: &str) -> Result<(), GlmError> {
        let (from, rest) = rule.split_once("=>").ok_or_else(|| GlmError::NoArrow(quote(rule)))?;
        let (to, before, after) = match last_free_slash(rest) {
            Some(slash) => {
                let (before, after) = rest[slash + 1..].split_once('_').ok_or(GlmError::NoSlot)?;
                (&rest[..slash], before, after.trim_start_matches('_'))
            }
            None => (rest, "", ""),
        };
        let [from, to, before, after] = [from, to, before, after].map(unbounded);
        if from.is_empty() {
            return Err(GlmError::NothingToReplace);
        } else if self.glm.rules.len() == MAX_RULES {
            return Err(GlmError::TooManyRules);
        }
        let markup = Markup { alternatives: true, optional_words: false };
        parse_markup(&mut Transcript { text: to.clone(), ..Transcript::default() }, markup)?;
        self.glm.rules.push(Rule { from, to, before, after, section: self.glm.sections.len().checked_sub(1) });
        Ok(())
    }
}

/// The last `/` outside brackets and braces, which starts the context.
fn last_free_slash(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut found = None;
    for (at, c) in text.char_indices() {
        match c {
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            '/' if depth == 0 => found = Some(at),
            _ => {}
        }
    }
    found
}

/// Brackets or quotation marks keep the spaces at a string's ends.
fn unbounded(part: &str) -> String {
    let part = part.trim();
    let inside = |(open, close)| part.strip_prefix(open)?.strip_suffix(close);
    [('[', ']'), ('"', '"')].into_iter().find_map(inside).unwrap_or(part).to_owned()
}
