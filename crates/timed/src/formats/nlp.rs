//! Rev's `.nlp`: one token a line, in columns parted by `|`, with entity tags and spoken forms beside it.

use misheard_core::{Kind, ends_sentence};
use serde_json::Value;

use super::{NotSeconds, lines, seconds};
use crate::error::{Quoted, quote};
use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Item, Token, cut_lines};
use crate::{ParseError, Sidecars};

const COLUMNS: [&str; 7] = ["token", "speaker", "ts", "endTs", "punctuation", "tags", "wer_tags"];

#[derive(Debug, thiserror::Error)]
pub enum NlpError {
    #[error("an .nlp file starts with a header like `token|speaker|ts|endTs`")]
    NoHeader,
    #[error("the header has {header} fields and this line has {line}")]
    FieldCount { header: usize, line: usize },
    #[error(transparent)]
    Time(#[from] NotSeconds),
    #[error("its {what} cannot be read: {cause}")]
    Sidecar { what: &'static str, cause: serde_json::Error },
    #[error("entry {0} of its spoken forms (.norm.json) has no list of verbalizations")]
    NoVerbalizations(Quoted),
}

pub(crate) fn is_header(line: &str) -> bool {
    line.split_once('|').is_some_and(|(first, _)| first.trim().eq_ignore_ascii_case("token"))
}

pub(crate) fn read(text: &str, sidecars: Sidecars<'_>) -> Result<Parsed, ParseError> {
    let entities = sidecar(sidecars.entity_tags, "entity tags (.wer_tag.json)")?;
    let forms = sidecar(sidecars.spoken_forms, "spoken forms (.norm.json)")?;
    let mut rows = lines(text).filter(|(_, line)| !line.is_empty());
    let (number, header) = rows.find(|(_, line)| line.contains('|')).unwrap_or((1, ""));
    if !is_header(header) && !text.trim().is_empty() {
        return Err(ParseError::at(number, NlpError::NoHeader));
    }
    let names: Vec<_> = header.split('|').map(str::trim).collect();
    let places = COLUMNS.map(|column| names.iter().position(|name| name.eq_ignore_ascii_case(column)));
    let rows = rows.filter(|(_, line)| *line != header).map(|(number, line)| {
        let fields: Vec<_> = line.split('|').map(str::trim).collect();
        if fields.len() > names.len() || fields.len() == 1 {
            return Err(ParseError::at(number, NlpError::FieldCount { header: names.len(), line: fields.len() }));
        }
        let row = places.map(|place| place.and_then(|place| fields.get(place).copied()).unwrap_or_default());
        token(row, &entities).map_err(|cause| ParseError::at(number, cause))
    });
    let tokens: Vec<_> = rows.collect::<Result<_, _>>()?;
    let mut items = Vec::new();
    for entity in tokens.chunk_by(|(a, _), (b, _)| a == b) {
        let written = entity.iter().map(|(_, token)| token.clone()).collect();
        items.extend(with_spoken_forms(written, entity[0].0, &forms).map_err(ParseError::new)?);
    }
    let content = Content::Unnamed(cut_lines(items, ""));
    Ok(Parsed { format: "Rev NLP", cut: Cut::Whole, content, notes: Vec::new() })
}

fn sidecar(text: Option<&str>, what: &'static str) -> Result<Value, ParseError> {
    let Some(text) = text else { return Ok(Value::Null) };
    let object = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    object.map(Value::Object).map_err(|cause| ParseError::new(NlpError::Sidecar { what, cause }))
}

/// The token, after the id of its spoken forms.
fn token<'a>(row: [&'a str; 7], entities: &Value) -> Result<(Option<&'a str>, Token), NlpError> {
    let [text, speaker, start, end, punctuation, tags, entity_ids] = row;
    let time = |field: &str| (!field.is_empty()).then(|| seconds(field)).transpose();
    let tag = list(tags).find_map(|tag| tag.split_once(':'));
    let classes = list(entity_ids).filter_map(|id| entities[id]["entity_type"].as_str());
    let token = Token {
        start: time(start)?,
        end: time(end)?,
        kind: classes.chain(tag.map(|(_, class)| class)).filter_map(kind).min(),
        speaker: speaker.to_owned(),
        ends_sentence: ends_sentence(punctuation),
        punctuation: punctuation.to_owned(),
        ..Token::new(text)
    };
    Ok((tag.map(|(id, _)| id), token))
}

/// The members of a list as Python prints it.
fn list(field: &str) -> impl Iterator<Item = &str> {
    field.split(',').map(|member| member.trim_matches(['[', ']', '\'', '"', ' '])).filter(|member| !member.is_empty())
}

fn kind(class: &str) -> Option<Kind> {
    match class.to_ascii_uppercase().as_str() {
        "PERSON" | "ORG" | "GPE" | "LOC" | "FAC" | "PRODUCT" | "NORP" | "EVENT" | "WORK_OF_ART" | "LAW"
        | "LANGUAGE" => Some(Kind::Name),
        "CARDINAL" | "MONEY" | "PERCENT" | "QUANTITY" | "ORDINAL" | "YEAR" | "RANGE" | "FRACTION" => Some(Kind::Number),
        "DATE" | "TIME" => Some(Kind::Date),
        _ => None,
    }
}

fn with_spoken_forms(written: Vec<Token>, id: Option<&str>, forms: &Value) -> Result<Vec<Item>, NlpError> {
    let mut branches = Vec::new();
    if let Some((id, entry)) = id.and_then(|id| Some((id, forms.get(id)?))) {
        let malformed = || NlpError::NoVerbalizations(quote(id));
        let kind = written.iter().filter_map(|token| token.kind).min();
        let spelling: Vec<_> = written.iter().map(|token| token.text.as_str()).collect();
        for candidate in entry["candidates"].as_array().ok_or_else(malformed)? {
            let words = candidate["verbalization"].as_array().ok_or_else(malformed)?;
            let words: Vec<_> = words.iter().map(Value::as_str).collect::<Option<_>>().ok_or_else(malformed)?;
            if words != spelling {
                let mut branch =
                    Vec::from_iter(words.iter().map(|word| Token { kind, ends_sentence: false, ..Token::new(word) }));
                if let Some((last, written)) = branch.last_mut().zip(written.last()) {
                    last.punctuation.clone_from(&written.punctuation);
                }
                branches.push(branch);
            }
        }
    }
    if branches.is_empty() {
        return Ok(written.into_iter().map(Item::Word).collect());
    }
    branches.insert(0, written);
    Ok(vec![Item::Choice(branches)])
}
