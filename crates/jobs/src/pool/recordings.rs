//! Every system's output for every recording, paired by id.

use foldhash::HashMap;
use misheard_core::{Facts, slice_value};
use misheard_formats::{InputOptions, InputReport, StoredRow, Tally, read_transcripts};
use misheard_sampling::Output;
use misheard_sampling::cut::Timeline;

use super::PoolError;
use super::options::SystemFile;
use crate::Error;

pub(super) struct Recording {
    pub id: String,
    /// By system.
    pub outputs: Vec<Option<Output>>,
    /// Of the systems that give times.
    pub timelines: Vec<(usize, Timeline)>,
    /// What the files tell of it besides its text.
    pub facts: Option<Box<Facts>>,
}

/// Those that any system has, in the order of their ids, so that the order of rows changes no sample.
pub(super) fn read(
    systems: &[SystemFile],
    input: &InputOptions,
    report: &mut InputReport,
) -> Result<Vec<Recording>, Error> {
    let mut recordings = Vec::<Recording>::new();
    let mut places = HashMap::<String, usize>::default();
    for (system, file) in systems.iter().enumerate() {
        let options = InputOptions { hyp_columns: Vec::from_iter(file.column.clone()), ..input.clone() };
        let (rows, reading) = read_transcripts(&file.path, &options)?;
        report.notes.extend(reading.notes);
        report.warnings.extend(reading.warnings);
        if rows.is_empty() {
            return Err(Error::file(&file.path, "there are no rows"));
        }
        let known = recordings.len();
        let mut is_seen = vec![false; known + rows.len()];
        for row in rows {
            let id = slice_value(&row.id);
            let place = places.get(&*id).copied().unwrap_or(recordings.len());
            if place == recordings.len() {
                places.insert(id.to_string(), place);
                let outputs = vec![None; systems.len()];
                recordings.push(Recording { id: id.to_string(), outputs, timelines: Vec::new(), facts: None });
            }
            if std::mem::replace(&mut is_seen[place], true) {
                return Err(Error::file(&file.path, format!("the id {id:?} is used twice; give each row its own")));
            }
            recordings[place].add(system, row);
        }
        if known > 0 && !is_seen[..known].contains(&true) {
            let [own, other] = [known, 0].map(|place| recordings[place].id.clone());
            return Err(PoolError::NoSharedIds {
                system: file.name.clone(),
                first: systems[0].name.clone(),
                own,
                other,
            }
            .into());
        }
    }
    recordings.sort_unstable_by(|a, b| a.id.cmp(&b.id));
    for (system, file) in systems.iter().enumerate() {
        let mut missing = Tally::default();
        recordings.iter().filter(|it| it.outputs[system].is_none()).for_each(|recording| missing.add(&recording.id));
        let what = "with no hypothesis, taken as empty";
        report.warnings.extend(missing.message(&file.name, ["recording", "recordings"], what));
    }
    Ok(recordings)
}

impl Recording {
    fn add(&mut self, system: usize, StoredRow { transcript, mut facts, .. }: StoredRow) {
        if let Some(transcript) = transcript {
            self.outputs[system] = Some(Output::of(&transcript));
            if !(transcript.words.is_empty() && transcript.lines.is_empty()) {
                self.timelines.extend(Timeline::of(&transcript).map(|timeline| (system, timeline)));
            }
        }
        // As in `score`, the language that a system heard does not decide how text is normalised.
        facts.language.clear();
        if facts.columns.iter().all(String::is_empty) {
            facts.columns.clear();
        }
        match &mut self.facts {
            Some(known) => {
                super::details::fill(&mut known.columns, &facts.columns);
                super::details::fill_cell(&mut known.audio, &facts.audio);
            }
            None => self.facts = (facts != Facts::default()).then(|| Box::new(facts)),
        }
    }
}
