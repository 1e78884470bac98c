//! Further columns from a table of their own.

use std::path::Path;

use misheard_core::Facts;

use crate::detect::open_table;
use crate::error::Tally;
use crate::options::Role;
use crate::pair::{IdSet, Keys, duplicate};
use crate::source::{Record, table_side};
use crate::table::{Known, names};
use crate::{Error, InputOptions};

pub(crate) struct Meta {
    pub label: String,
    pub columns: Vec<String>,
    by_speaker: bool,
    keys: Keys,
    ids: IdSet,
    rows: Vec<Facts>,
    lacking: Tally,
}

impl Meta {
    pub fn read(path: &Path, options: &InputOptions, mut keys: Keys) -> Result<Self, Error> {
        let table = open_table(path, &Known::transcripts(options))?;
        let (mut side, _) = table_side(table, path, Role::Meta, options)?;
        let by_recording = !side.has_ids && names::first(&side.columns, names::RECORDING).is_some();
        let by_speaker = !side.has_ids && !by_recording;
        let speaker = options.speaker_column.as_deref().unwrap_or("speaker");
        if by_speaker && names::wanted(&side.columns, speaker).is_none() {
            let columns = names::list(&side.columns);
            let cause = format!("--meta needs a column named id, recording or speaker. The columns are: {columns}");
            return Err(Error::file(&side.label, cause));
        }
        let mut ids = IdSet::default();
        let mut rows = vec![];
        let mut record = Record::default();
        while side.source.next(&mut record)? {
            let facts = std::mem::take(&mut record.facts);
            let id = match (by_recording, by_speaker) {
                (true, _) => &facts.recording,
                (_, true) => &facts.speaker,
                _ => &record.id,
            };
            ids.insert(keys.of(id), record.line).map_err(|first| duplicate(&side.label, id, record.line, first))?;
            rows.push(facts);
        }
        Ok(Self { label: side.label, columns: side.columns, by_speaker, keys, ids, rows, lacking: Tally::default() })
    }

    /// Fills in what a row does not know of itself, and returns its values in the wanted columns.
    pub fn join(&mut self, id: &str, facts: &mut Facts) -> &[String] {
        let candidates = if self.by_speaker { [facts.speaker.as_str(), ""] } else { [id, &facts.recording] };
        let found = candidates.iter().filter(|id| !id.is_empty()).find_map(|id| self.ids.number(self.keys.of(id)));
        let Some(known) = found.map(|number| &self.rows[number]) else {
            self.lacking.add(id);
            return &[];
        };
        let Facts { speaker, recording, language, audio, terms, .. } = facts;
        let pairs = [speaker, recording, language, audio].into_iter();
        for (fact, value) in pairs.zip([&known.speaker, &known.recording, &known.language, &known.audio]) {
            if fact.is_empty() {
                fact.clone_from(value);
            }
        }
        if terms.is_empty() {
            terms.clone_from(&known.terms);
        }
        facts.audio_span = facts.audio_span.or(known.audio_span);
        &known.columns
    }

    pub fn warning(&self) -> Option<String> {
        self.lacking.message(&self.label, ["row", "rows"], "of the reference not listed here")
    }
}
