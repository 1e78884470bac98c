//! Hands timed files to their readers, and turns the rows that they cut into sides.

use std::path::Path;

use foldhash::HashMap;
use misheard_core::{Facts, Hypothesis};
use misheard_timed::{Entry, Recordings, Sidecars, TimedFormat, arrange};

use super::folder::{ENTITY_TAGS, SPOKEN_FORMS};
use super::open::Content;
use super::{Record, Side, Source, locate};
use crate::format::{label, stem};
use crate::options::Role;
use crate::{Error, InputOptions, InputReport, Lines, Progress};

/// A timed file's text, with where it came from.
pub(super) struct TimedFile<'a> {
    pub path: &'a Path,
    /// Names the recording where the format does not.
    pub name: &'a str,
    pub format: TimedFormat,
    pub text: &'a str,
}

impl TimedFile<'_> {
    /// Returns what was read, in words.
    pub fn read(&self, into: &mut Recordings, role: Role, options: &InputOptions) -> Result<String, Error> {
        let beside = |ending: &str, wanted: bool| {
            let path = self.path.with_file_name(format!("{}.{ending}", stem(self.path)));
            let wanted = wanted && self.format == TimedFormat::Nlp && role == Role::Reference && path.is_file();
            wanted.then(|| Lines::open(&path)?.whole()).transpose()
        };
        let tags = beside(ENTITY_TAGS, true)?;
        let forms = beside(SPOKEN_FORMS, !options.no_spoken_forms)?;
        let sidecars = Sidecars { entity_tags: tags.as_deref(), spoken_forms: forms.as_deref() };
        let read = into.read(self.format, self.name, self.text, sidecars, options.markup());
        read.map(str::to_owned).map_err(|error| Error::timed(&label(self.path), error))
    }
}

/// What an untimed file knows beyond its texts, kept while they are cut into rows.
#[derive(Default)]
struct Kept {
    label: String,
    system_columns: Vec<String>,
    columns: Vec<String>,
    /// By id in lower case.
    facts: HashMap<String, Facts>,
    /// As [`Side::nist_format`].
    nist_format: Option<&'static str>,
}

/// Cuts every side into rows with equal ids. A table of several systems becomes a side for each,
/// so each side comes with the index of the content that it is from.
pub(super) fn arrange_sides(
    contents: Vec<Content>,
    options: &InputOptions,
    report: &mut InputReport,
) -> Result<Vec<(usize, Side)>, Error> {
    let mut all = vec![];
    let mut kept = vec![];
    for (index, content) in contents.into_iter().enumerate() {
        let systems = match content {
            Content::Timed { label, recordings } => vec![(recordings, Kept { label, ..Kept::default() })],
            Content::Rows(side) => whole_texts(side, report)?,
        };
        for (mut recordings, mut known) in systems {
            known.nist_format = Some(recordings.nist_format());
            if let Some(format) = known.nist_format.take_if(|format| *format == "ctm") {
                options.rewriter(format, index == 0).inspect(|rewriter| recordings.rewrite_words(rewriter));
            }
            all.push(recordings);
            kept.push((index, known));
        }
    }
    let arranged = arrange(all.remove(0), all, options.whole_recordings).map_err(|error| {
        let labels: Vec<_> = kept.iter().map(|(_, kept)| kept.label.as_str()).collect();
        Error::Mismatch(format!("{}: {error}", labels.join(" and ")))
    })?;
    report.notes.extend(arranged.notes);
    report.warnings.extend(arranged.warnings);
    let entries = std::iter::once(arranged.reference).chain(arranged.hypotheses);
    Ok(entries.zip(kept).map(|(entries, (index, kept))| (index, to_side(entries, kept, options))).collect())
}

fn whole_texts(mut side: Side, report: &mut InputReport) -> Result<Vec<(Recordings, Kept)>, Error> {
    let mut systems: Vec<(Recordings, Kept)> = (0..side.system_count()).map(|_| Default::default()).collect();
    let mut record = Record::default();
    while side.source.next(&mut record)? {
        for ((recordings, kept), text) in systems.iter_mut().zip(&mut record.texts).filter(|(_, text)| !text.missing) {
            let added = recordings.add_text(&record.id, std::mem::take(&mut text.transcript));
            added.map_err(|error| Error::at(&side.label, record.line, error.cause))?;
            kept.facts.insert(record.id.to_lowercase(), record.facts.clone());
        }
    }
    side.source.report(report);
    for (system, (_, kept)) in systems.iter_mut().enumerate() {
        kept.label.clone_from(&side.label);
        kept.columns.clone_from(&side.columns);
        kept.system_columns.extend(side.system_columns.get(system).cloned());
    }
    Ok(systems)
}

fn to_side(mut entries: Vec<Entry>, kept: Kept, options: &InputOptions) -> Side {
    let mut columns = kept.columns;
    let own = columns.len();
    for entry in &mut entries {
        let usual = [("speaker", &entry.speaker), ("recording", &entry.recording)];
        let usual = usual.into_iter().filter(|(_, value)| !value.is_empty());
        entry.columns.extend(usual.map(|(name, value)| (name.to_owned(), value.clone())));
        for (name, _) in &entry.columns {
            if !columns.contains(name) {
                columns.push(name.clone());
            }
        }
    }
    let mut lines = entries.iter().flat_map(|entry| &entry.transcript.lines);
    let lines_have_speakers = lines.any(|line| !line.speaker.is_empty());
    let wanted = locate(&columns, options);
    let to_record = |entry: Entry| {
        let known = [&entry.id, &entry.recording].into_iter().find_map(|id| kept.facts.get(&id.to_lowercase()));
        let mut facts = known.cloned().unwrap_or_default();
        facts.columns.resize(wanted.len(), String::new());
        for (value, column) in facts.columns.iter_mut().zip(&wanted) {
            let name = column.filter(|&column| column >= own).map(|column| &columns[column]);
            if let Some((_, found)) = entry.columns.iter().find(|(other, _)| Some(other) == name) {
                value.clone_from(found);
            }
        }
        for (fact, value) in [(&mut facts.speaker, entry.speaker), (&mut facts.recording, entry.recording)] {
            if fact.is_empty() {
                *fact = value;
            }
        }
        facts.local_speakers = entry.local_speakers;
        facts.audio_span = facts.audio_span.or(entry.span);
        Record {
            id: entry.id,
            line: 0,
            texts: vec![Hypothesis { missing: false, transcript: entry.transcript }],
            facts,
        }
    };
    let records: Vec<_> = entries.into_iter().map(to_record).collect();
    let progress = Progress::of(records.iter().map(|record| record.texts[0].transcript.text.len() as u64).sum());
    let side = Side::new(kept.label, Cut { records: records.into_iter(), progress: progress.clone(), last_bytes: 0 });
    Side {
        system_columns: kept.system_columns,
        columns,
        ids_ignore_case: true,
        lines_have_speakers,
        progress,
        nist_format: kept.nist_format,
        ..side
    }
}

/// Rows that are in memory. A long recording takes a while to score, so it counts as done when the next is asked for.
struct Cut {
    records: std::vec::IntoIter<Record>,
    progress: Progress,
    last_bytes: usize,
}

impl Source for Cut {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        self.progress.advance(std::mem::take(&mut self.last_bytes));
        let has_record = Source::next(&mut self.records, record)?;
        if has_record {
            self.last_bytes = record.texts[0].transcript.text.len();
        }
        Ok(has_record)
    }
}
