//! NIST's RTTM: `type recording channel start duration word subtype speaker confidence`. Only a LEXEME is a word.

use super::{NotSeconds, is_comment, lines, number, seconds};
use crate::ParseError;
use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Item, Segment, Token};

const LAYOUT: &str = "an RTTM line is `LEXEME recording channel start duration word subtype speaker confidence`";
const TYPES: &str =
    "SPEAKER SPKR-INFO LEXEME NON-LEX NON-SPEECH SEGMENT NOSCORE NO_RT_METADATA FILLER EDIT IP SU CB A/P";

#[derive(Debug, thiserror::Error)]
pub enum RttmError {
    #[error("this is no line of RTTM; {LAYOUT}")]
    Layout,
    #[error("{0}; {LAYOUT}")]
    Time(#[from] NotSeconds),
    #[error(
        "this RTTM says who spoke when, and has no LEXEME lines with words to score; give a transcript, such as STM or CTM"
    )]
    NoWords,
}

pub(crate) fn is_line(fields: &[&str]) -> bool {
    (8..=10).contains(&fields.len()) && TYPES.split(' ').any(|name| name.eq_ignore_ascii_case(fields[0]))
}

pub(crate) fn read(text: &str) -> Result<Parsed, ParseError> {
    let mut words = Vec::new();
    for (number, line) in lines(text).filter(|(_, line)| !is_comment(line)) {
        words.extend(word(line).map_err(|cause| ParseError::at(number, cause))?);
    }
    if words.is_empty() {
        return Err(ParseError::new(RttmError::NoWords));
    }
    Ok(Parsed { format: "RTTM", cut: Cut::Words, content: Content::Named(words), notes: Vec::new() })
}

fn word(line: &str) -> Result<Option<(String, Segment)>, RttmError> {
    let fields = Vec::from_iter(line.split_whitespace().take_while(|field| !field.starts_with(";;")));
    let ([kind, recording, channel, start, duration, text, _, speaker, more @ ..], true) =
        (&fields[..], is_line(&fields))
    else {
        return Err(RttmError::Layout);
    };
    if !kind.eq_ignore_ascii_case("LEXEME") || *text == "<NA>" {
        return Ok(None);
    }
    // A star marks a time that was estimated.
    let start = seconds(start.trim_end_matches('*'))?;
    let token = Token {
        start: Some(start),
        end: Some(start + seconds(duration.trim_end_matches('*'))?.max(0.0)),
        confidence: more.first().and_then(|field| number(field)),
        speaker: if *speaker == "<NA>" { String::new() } else { (*speaker).to_owned() },
        ..Token::new(text)
    };
    let run = Segment { channel: (*channel).to_owned(), items: vec![Item::Word(token)], ..Segment::default() };
    Ok(Some(((*recording).to_owned(), run)))
}
