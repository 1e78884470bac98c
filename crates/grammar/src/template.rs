//! The syntax of one sentence template.

use std::str::Chars;

/// Brackets, rules and lists inside one another.
pub(crate) const MAX_DEPTH: usize = 64;
/// The graph has a state for each subset of the parts.
const MAX_IN_ANY_ORDER: usize = 8;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SyntaxError {
    #[error("brackets are nested deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("a closing `{0}` is missing")]
    Unclosed(char),
    #[error("`{0}` closes nothing; write `\\{0}` for the sign itself")]
    Unopened(char),
    #[error("{{{0}}} names no slot")]
    NoSlot(String),
    #[error("`|` and `;` are mixed in one group; put brackets round one of them")]
    MixedSeparators,
    #[error("{0} parts in any order are more than the limit of {MAX_IN_ANY_ORDER}")]
    TooManyInAnyOrder(usize),
}

pub(crate) enum Template {
    Text(String),
    Sequence(Vec<Template>),
    OneOf(Vec<Template>),
    AnyOrder(Vec<Template>),
    Rule(String),
    /// A capture, `{list:@name}`, is matched but fills no slot.
    List {
        list: String,
        slot: Option<String>,
    },
}

impl Template {
    pub(crate) fn parse(text: &str) -> Result<Self, SyntaxError> {
        group(&mut text.trim().chars(), None, 0)
    }
}

fn group(chars: &mut Chars<'_>, close: Option<char>, depth: usize) -> Result<Template, SyntaxError> {
    if depth > MAX_DEPTH {
        return Err(SyntaxError::TooDeep);
    }
    let mut parts = Vec::new();
    let mut items = Vec::new();
    let mut separator = None;
    loop {
        let c = match (chars.next(), close) {
            (next, _) if next == close => break,
            (Some(c), _) => c,
            (None, close) => return Err(SyntaxError::Unclosed(close.unwrap_or_default())),
        };
        match c {
            '(' => items.push(group(chars, Some(')'), depth + 1)?),
            '[' => {
                let inside = group(chars, Some(']'), depth + 1)?;
                items.push(Template::OneOf(vec![inside, Template::Sequence(Vec::new())]));
            }
            '<' => items.push(Template::Rule(name(chars, '>')?)),
            '{' => {
                let name = name(chars, '}')?;
                let (list, slot) = name.split_once(':').unwrap_or((name.trim_start_matches('@'), &name));
                if slot.is_empty() {
                    return Err(SyntaxError::NoSlot(name));
                }
                let slot = (!slot.starts_with('@')).then(|| slot.to_owned());
                items.push(Template::List { list: list.to_owned(), slot });
            }
            ')' | ']' | '}' | '>' => return Err(SyntaxError::Unopened(c)),
            '|' | ';' => {
                if separator.replace(c).is_some_and(|earlier| earlier != c) {
                    return Err(SyntaxError::MixedSeparators);
                }
                parts.push(Template::Sequence(std::mem::take(&mut items)));
            }
            _ => {
                let c = if c == '\\' { chars.next().unwrap_or(c) } else { c };
                match items.last_mut() {
                    Some(Template::Text(text)) => text.push(c),
                    _ => items.push(Template::Text(c.into())),
                }
            }
        }
    }
    parts.push(Template::Sequence(items));
    match separator {
        Some(';') if parts.len() > MAX_IN_ANY_ORDER => Err(SyntaxError::TooManyInAnyOrder(parts.len())),
        Some(';') => Ok(Template::AnyOrder(parts)),
        _ => Ok(Template::OneOf(parts)),
    }
}

fn name(chars: &mut Chars<'_>, close: char) -> Result<String, SyntaxError> {
    let (name, rest) = chars.as_str().split_once(close).ok_or(SyntaxError::Unclosed(close))?;
    *chars = rest.chars();
    Ok(name.to_owned())
}
