//! NIST's CTM: `recording channel start duration word [confidence [type [speaker]]]`.

use super::{NotSeconds, is_comment, lines, number, seconds};
use crate::error::{Quoted, quote};
use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Item, Segment, Token};
use crate::{ParseError, strip_word_tags};

const LAYOUT: &str = "a CTM line is `recording channel start duration word [confidence]`";

#[derive(Debug, thiserror::Error)]
pub enum CtmError {
    #[error("too few fields; {LAYOUT}")]
    TooFewFields,
    #[error("too many fields; {LAYOUT}, with one word a line")]
    TooManyFields,
    #[error("{0}; {LAYOUT}")]
    Time(#[from] NotSeconds),
    #[error("the duration {0} is negative")]
    NegativeDuration(f64),
    #[error("{0} is not a confidence; {LAYOUT}, with one word a line")]
    Confidence(Quoted),
    #[error("this <ALT_BEGIN> has no <ALT_END>")]
    GroupNeverClosed,
    #[error("{mark} has no <ALT_BEGIN> before it")]
    GroupNeverOpened { mark: String },
    #[error("the <ALT_BEGIN> of line {line} is still open")]
    NestedGroup { line: usize },
    #[error("the recording or channel changes inside the <ALT_BEGIN> of line {line}")]
    GroupCrossesChannels { line: usize },
}

pub(crate) fn read(text: &str) -> Result<Parsed, ParseError> {
    let mut reader = Reader::default();
    for (number, line) in lines(text).filter(|(_, line)| !is_comment(line)) {
        reader.line(number, line).map_err(|cause| ParseError::at(number, cause))?;
    }
    if let Some(group) = reader.group {
        return Err(ParseError::at(group.line, CtmError::GroupNeverClosed));
    }
    Ok(Parsed { format: "CTM", cut: Cut::Words, content: Content::Named(reader.runs), notes: Vec::new() })
}

#[derive(Default)]
struct Reader {
    runs: Vec<(String, Segment)>,
    group: Option<Group>,
}

struct Group {
    line: usize,
    done: Vec<Vec<Token>>,
    branch: Vec<Token>,
}

impl Reader {
    fn line(&mut self, number: usize, line: &str) -> Result<(), CtmError> {
        let fields: Vec<_> = line.split_whitespace().take_while(|field| !field.starts_with(";;")).collect();
        let [recording, channel, start, duration, word, ref more @ ..] = fields[..] else {
            return Err(CtmError::TooFewFields);
        };
        self.enter(recording, channel)?;
        let item = match (word.to_ascii_uppercase().as_str(), self.group.take()) {
            ("<ALT_BEGIN>", None) => {
                self.group = Some(Group { line: number, done: Vec::new(), branch: Vec::new() });
                None
            }
            ("<ALT_BEGIN>", Some(open)) => return Err(CtmError::NestedGroup { line: open.line }),
            ("<ALT>" | "<ALT_END>", None) => return Err(CtmError::GroupNeverOpened { mark: word.to_owned() }),
            ("<ALT>", Some(mut group)) => {
                group.done.push(std::mem::take(&mut group.branch));
                self.group = Some(group);
                None
            }
            ("<ALT_END>", Some(mut group)) => {
                group.done.push(group.branch);
                group.done.iter().any(|branch| !branch.is_empty()).then_some(Item::Choice(group.done))
            }
            ("@", group) => {
                self.group = group;
                None
            }
            (_, Some(mut group)) => {
                group.branch.push(token(start, duration, word, more)?);
                self.group = Some(group);
                None
            }
            (_, None) => Some(Item::Word(token(start, duration, word, more)?)),
        };
        if let Some((_, run)) = self.runs.last_mut() {
            run.items.extend(item);
        }
        Ok(())
    }

    /// Starts a new run of words if the recording or channel changes.
    fn enter(&mut self, recording: &str, channel: &str) -> Result<(), CtmError> {
        let same = |(name, run): &(String, Segment)| {
            name.eq_ignore_ascii_case(recording) && run.channel.eq_ignore_ascii_case(channel)
        };
        if self.runs.last().is_some_and(same) {
            return Ok(());
        }
        if let Some(group) = &self.group {
            return Err(CtmError::GroupCrossesChannels { line: group.line });
        }
        self.runs.push((recording.to_owned(), Segment { channel: channel.to_owned(), ..Segment::default() }));
        Ok(())
    }
}

fn token(start: &str, duration: &str, word: &str, more: &[&str]) -> Result<Token, CtmError> {
    let start = seconds(start)?;
    let duration = seconds(duration)?;
    if duration < 0.0 {
        return Err(CtmError::NegativeDuration(duration));
    }
    if more.len() > 3 {
        return Err(CtmError::TooManyFields);
    }
    let given = |index: usize| more.get(index).copied().filter(|field| !is_absent(field));
    let confidence = given(0).map(|field| number(field).ok_or_else(|| CtmError::Confidence(quote(field))));
    Ok(Token {
        start: Some(start),
        end: Some(start + duration),
        confidence: confidence.transpose()?,
        speaker: given(2).unwrap_or_default().to_owned(),
        ..Token::new(&strip_word_tags(word))
    })
}

fn is_absent(field: &str) -> bool {
    ["NA", "<NA>", "N/A", "NaN", "null", "None", "-", "*"].iter().any(|absent| field.eq_ignore_ascii_case(absent))
}
