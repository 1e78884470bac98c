//! A table of `start,end,text`, whose rows are the segments of a recording and have no ids.

use std::path::Path;

use misheard_timed::{Recordings, TimedText};
use serde_json::Value;

use super::cells::{self, CellError};
use crate::format::label;
use crate::options::Role;
use crate::table::{Table, names, text};
use crate::{Error, InputOptions};

const START: names::Names =
    &["start", "starttime", "begintime", "begin", "startms", "starts", "startsec", "startseconds", "from"];
const END: names::Names = &["end", "endtime", "endms", "ends", "endsec", "endseconds", "stop", "to"];
/// Nobody takes this many seconds for a letter, so whole numbers that say so are milliseconds.
const MAX_SECONDS_PER_CHARACTER: f64 = 5.0;

#[derive(Debug, thiserror::Error)]
#[error("the {column} is {value:.40}, and must be a time, such as 1.5 or 00:00:01.500")]
struct NotATime {
    column: String,
    value: String,
}

pub(super) struct SegmentColumns {
    start: usize,
    end: usize,
    text: usize,
}

impl SegmentColumns {
    /// `None` where the rows are more than segments: they have ids, or audio of their own, or both sides.
    pub fn find(columns: &[String], role: Role, options: &InputOptions) -> Option<Self> {
        let chosen = if role == Role::Hypothesis { &options.hyp_columns } else { &options.ref_columns };
        let is_chosen = |name: &String| !names::typed(columns, name).is_empty();
        let has_rows = [names::ID, names::AUDIO, names::REFERENCE, names::HYPOTHESIS]
            .iter()
            .any(|usual| names::first(columns, usual).is_some());
        let has_choice = options.id_column.iter().any(is_chosen)
            || !chosen.is_empty() && !options.spreads_hyp_columns
            || chosen.iter().any(is_chosen);
        // A lock or an audit of such a table is of its rows.
        if has_rows
            || has_choice
            || options.keep_fields
            || options.references_only
            || !matches!(role, Role::Reference | Role::Hypothesis)
        {
            return None;
        }
        let [text] = names::all(columns, names::TEXT)[..] else { return None };
        Some(Self { start: names::first(columns, START)?, end: names::first(columns, END)?, text })
    }

    /// Returns what was read, in words.
    pub fn read(
        &self,
        mut table: Box<dyn Table>,
        (path, name): (&Path, &str),
        into: &mut Recordings,
        markup: misheard_timed::Markup,
    ) -> Result<String, Error> {
        let label = label(path);
        let columns = table.columns().to_vec();
        let speaker = names::first(&columns, names::SPEAKER);
        let recording = names::first(&columns, names::RECORDING);
        table.select(&Vec::from_iter(0..columns.len()))?;
        let mut rows = Vec::new();
        let mut cells = Vec::new();
        let mut are_whole = true;
        while let Some(line) = table.next(&mut cells)? {
            let time = |column: usize| {
                let value = text(&cells[column]);
                let seconds = cells::seconds(&cells[column]).or_else(|| misheard_timed::clock(&value));
                let refusal =
                    || Error::at(&label, line, NotATime { column: columns[column].clone(), value: value.to_string() });
                if value.is_empty() { Ok(None) } else { seconds.map(Some).ok_or_else(refusal) }
            };
            let spoken: Result<_, CellError> = cells::transcript_text(&cells[self.text], &columns[self.text]);
            let spoken = spoken.map_err(|cause| Error::at(&label, line, cause))?.into_owned();
            if cells.iter().any(super::is_total) && (spoken.is_empty() || text(&cells[self.start]).is_empty()) {
                continue;
            }
            are_whole &= [self.start, self.end]
                .iter()
                .all(|&column| text(&cells[column]).bytes().all(|byte| byte.is_ascii_digit()));
            let cell = |column: Option<usize>| text(column.map_or(&Value::Null, |column| &cells[column])).into_owned();
            let is_other = |at: &usize| {
                ![Some(self.start), Some(self.end), Some(self.text), speaker, recording].contains(&Some(*at))
            };
            rows.push(TimedText {
                line,
                recording: cell(recording),
                speaker: cell(speaker),
                start: time(self.start)?,
                end: time(self.end)?,
                text: spoken,
                columns: (0..columns.len()).filter(is_other).map(|at| (columns[at].clone(), cell(Some(at)))).collect(),
            });
        }
        let length: f64 = rows.iter().filter_map(|row| Some(row.end? - row.start?)).sum();
        let characters: usize = rows.iter().map(|row| row.text.chars().count().max(1)).sum();
        let in_milliseconds = names::fold(&columns[self.start]).ends_with("ms")
            || are_whole && length > MAX_SECONDS_PER_CHARACTER * characters as f64;
        for time in rows.iter_mut().flat_map(|row| [&mut row.start, &mut row.end]).flatten().filter(|_| in_milliseconds)
        {
            *time /= 1000.0;
        }
        into.add_table(name, rows, markup).map_err(|error| Error::timed(&label, error))?;
        Ok(format!("a table of segments, in {}", if in_milliseconds { "milliseconds" } else { "seconds" }))
    }
}
