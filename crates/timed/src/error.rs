//! The one error of this crate.

/// Why a text cannot be read. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ParseError {
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: String,
}

impl ParseError {
    pub(crate) fn at(line: usize) -> impl Fn(String) -> Self {
        move |cause| Self { line: Some(line), cause }
    }

    pub(crate) fn new(cause: String) -> Self {
        Self { line: None, cause }
    }
}

/// Quotes a user's text in a message, cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
