//! What single cells of a table of commands mean.

use misheard_core::commands::Times;
use serde_json::Value;

use super::TurnError;
use super::columns::TimeColumn;
use crate::source::cells::transcript_text;
use crate::table::names::fold;
use crate::table::text;

/// How tables and the usual toolkits write "no valid command", in folded form.
const NO_INTENT: [&str; 10] =
    ["", "none", "null", "nan", "n/a", "nocommand", "novalidcommand", "outofscope", "oos", "nlufallback"];
/// How R, pandas and spreadsheets write an empty cell. "none" is missing here, since it is often a real value.
const BLANK: [&str; 7] = ["", "null", "NULL", "NaN", "nan", "NA", "#N/A"];

pub(super) fn is_blank(cell: &Value) -> bool {
    !cell.is_array() && !cell.is_object() && BLANK.contains(&text(cell).as_ref())
}

/// An intent's name as written. Rasa wraps it in an object.
pub(super) fn intent_name(cell: &Value) -> Result<String, TurnError> {
    Ok(transcript_text(cell.get("name").unwrap_or(cell), "the intent")?.into_owned())
}

pub(super) fn is_no_intent(name: &str) -> bool {
    NO_INTENT.contains(&fold(name).as_str()) || BLANK.contains(&name)
}

fn number(written: &str) -> Option<f64> {
    written.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn confidence(cell: &Value) -> Result<Option<f64>, TurnError> {
    if is_blank(cell) {
        return Ok(None);
    }
    let written = text(cell);
    // Moving the point in the text gives the very number that "0.57" gives.
    let value = number(&written.strip_suffix('%').map_or(written.to_string(), |share| format!("{}e-2", share.trim())));
    let refusal = || TurnError::Confidence(written.to_string());
    value.filter(|value| (0.0..=1.0).contains(value)).map(Some).ok_or_else(refusal)
}

#[derive(PartialEq)]
pub(super) enum Decision {
    Accepted,
    Rejected,
    NoResponse,
}

pub(super) fn decision(cell: &Value) -> Result<Decision, TurnError> {
    match fold(&text(cell)).as_str() {
        "accepted" | "accept" => Ok(Decision::Accepted),
        "rejected" | "reject" => Ok(Decision::Rejected),
        "noresponse" | "timeout" => Ok(Decision::NoResponse),
        _ if is_blank(cell) => Ok(Decision::Accepted),
        _ => Err(TurnError::Decision(text(cell).into_owned())),
    }
}

pub(super) fn times(cells: &[Value], columns: &[TimeColumn]) -> Result<Times, TurnError> {
    let mut times = Times::default();
    for &TimeColumn { moment, column, per_second } in columns.iter().filter(|time| !is_blank(&cells[time.column])) {
        let written = text(&cells[column]);
        let refusal = || TurnError::Time { moment, written: written.to_string() };
        // "1,250" milliseconds may be a thousand or one.
        let is_grouped = per_second > 1.0 && written.rsplit_once(',').is_some_and(|(_, last)| last.len() == 3);
        times.set(moment, Some(number(&written).filter(|_| !is_grouped).ok_or_else(refusal)? / per_second));
    }
    Ok(times)
}
