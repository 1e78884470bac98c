//! NIST's STM: `recording channel speaker start end [<label>] text`.

use super::stm_labels::Labels;
use super::{EndsBeforeStart, NotSeconds, check_order, is_comment, lines, seconds};
use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Item, Segment};
use crate::{Markup, MarkupError, ParseError, strip_word_tags};

const LAYOUT: &str = "an STM line is `recording channel speaker start end text`";

#[derive(Debug, thiserror::Error)]
pub enum StmError {
    #[error("too few fields; {LAYOUT}")]
    TooFewFields,
    #[error("{0}; {LAYOUT}")]
    Time(#[from] NotSeconds),
    #[error(transparent)]
    Order(#[from] EndsBeforeStart),
    #[error(transparent)]
    Markup(#[from] MarkupError),
}

pub(crate) fn read(text: &str, markup: Markup) -> Result<Parsed, ParseError> {
    let rows = lines(text).filter(|(_, line)| !is_comment(line));
    let rows: Vec<_> = rows.map(|(number, line)| (number, fields(line))).collect();
    let texts: Vec<_> = rows.iter().map(|(_, [.., text])| *text).collect();
    let labels = Labels::new(text, &texts);
    let markup = Markup { alternatives: true, ..markup };
    let segments =
        rows.iter().map(|(number, row)| segment(row, &labels, markup).map_err(|cause| ParseError::at(*number, cause)));
    let content = Content::Named(segments.collect::<Result<_, _>>()?);
    Ok(Parsed { format: "STM", cut: Cut::Stm, content, notes: Vec::new() })
}

/// Five fields and the rest of the line.
fn fields(mut line: &str) -> [&str; 6] {
    std::array::from_fn(|index| {
        let split = line.split_once(char::is_whitespace).filter(|_| index < 5);
        let (field, rest) = split.unwrap_or((line, ""));
        line = rest.trim_start();
        field
    })
}

fn segment(row: &[&str; 6], labels: &Labels, markup: Markup) -> Result<(String, Segment), StmError> {
    let [recording, channel, speaker, start, end, rest] = *row;
    if end.is_empty() {
        return Err(StmError::TooFewFields);
    }
    let start = seconds(start)?;
    let end = seconds(end)?;
    check_order(start, end)?;
    let (label, text) = labels.split(rest);
    let ignored = text.split_whitespace().any(is_ignore_mark);
    let mut columns = labels.columns(label);
    columns.push(("channel".to_owned(), channel.to_owned()));
    let segment = Segment {
        channel: channel.to_owned(),
        speaker: speaker.to_owned(),
        start: Some(start),
        end: Some(end),
        confidence: None,
        items: if ignored { Vec::new() } else { vec![Item::text(&strip_word_tags(text), markup)?] },
        ignored,
        columns,
    };
    Ok((recording.to_owned(), segment))
}

fn is_ignore_mark(word: &str) -> bool {
    word.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_uppercase()).eq(*b"IGNORETIMESEGMENTINSCORING")
}
