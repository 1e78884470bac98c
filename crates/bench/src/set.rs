//! The test set: each recording with its reference, its label, both or neither.

use std::collections::{HashMap, VecDeque};

use misheard_core::commands::Label;
use misheard_core::{Row, Rows};
use misheard_correct::Layer;
use misheard_formats::{
    Clip, CommandOptions, Contents, Input, InputOptions, InputReport, Metadata, lacks_column, read_clips, read_labels,
};
use serde_json::{Map, Value};

use crate::plan::{Kind, Plan, SetFile};
use crate::{Error, Result, Scoring};

pub struct Item {
    pub clip: Clip,
    /// Its file and span, as the manifest gives them.
    pub written: String,
    /// With no hypotheses.
    pub row: Row,
    pub has_text: bool,
    pub label: Option<Label>,
    /// The manifest's further columns.
    pub fields: Map<String, Value>,
}

/// What is known of a recording's contents, which may be nothing.
#[derive(Clone)]
struct Reference {
    row: Row,
    has_text: bool,
    label: Option<Label>,
}

impl Item {
    fn new(file: &SetFile, clip: Clip, reference: Reference, fields: Map<String, Value>) -> Self {
        let Reference { mut row, has_text, label } = reference;
        let name = file.path.parent().and_then(|folder| clip.path.strip_prefix(folder).ok()).unwrap_or(&clip.path);
        let mut written = name.display().to_string();
        let end = clip.duration.map(|seconds| clip.offset + seconds);
        if clip.offset > 0.0 || end.is_some() {
            written += &format!("#t={},{}", clip.offset, end.map(|end| end.to_string()).unwrap_or_default());
        }
        row.id.clone_from(&clip.id);
        row.facts.audio_span = end.map(|end| (clip.offset, end)).or(row.facts.audio_span);
        if let Some(channel) = clip.channel.filter(|channel| channel.is_shared) {
            written += &format!("#channel={}", channel.number);
            if row.facts.recording.is_empty() {
                row.facts.recording = name.with_extension("").display().to_string();
            }
            if row.facts.speaker.is_empty() {
                row.facts.speaker = format!("{}#{}", row.facts.recording, channel.number);
            }
        }
        let label = label.map(|label| Label { id: clip.id.clone(), ..label });
        Self { clip, written, row, has_text, label, fields }
    }
}

pub struct Set {
    pub items: Vec<Item>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Set {
    pub fn read(plan: &Plan, scoring: &Scoring) -> Result<Self> {
        let mut set = Self { items: Vec::new(), notes: Vec::new(), warnings: Vec::new() };
        let mut ids = HashMap::new();
        for file in &plan.sets {
            let before = set.items.len();
            set.add(file, plan, scoring).map_err(|error| match key_of_missing_column(file, scoring) {
                Some(key) => plan.error_at(key, error),
                None => file.location.error(error),
            })?;
            for Item { clip, .. } in &set.items[before..] {
                if let Some(other) = ids.insert(clip.id.clone(), file.path.display()) {
                    return Err(file.location.error(clip.error(format!("the id {:?} is in {other} too", clip.id))));
                }
            }
        }
        let mut rows = Vec::from_iter(set.items.iter().map(|item| item.row.clone()));
        if let Some(seen) = scoring.training.mark_rows(&mut rows, true, &scoring.rules.settings)? {
            set.items.iter_mut().zip(rows).for_each(|(item, row)| item.row = row);
            set.add_report(InputReport { notes: seen.notes, warnings: seen.warnings, ..InputReport::default() });
        }
        let unscored = set.items.iter().filter(|item| !item.has_text && item.label.is_none()).count();
        if unscored > 0 && set.has_references() {
            let all = set.items.len();
            set.warnings.push(format!("{unscored} of {all} recordings have no reference, so they are not scored"));
        }
        set.check(plan, scoring)?;
        Ok(set)
    }

    pub fn has_text(&self) -> bool {
        self.items.iter().any(|item| item.has_text)
    }

    pub fn has_labels(&self) -> bool {
        self.items.iter().any(|item| item.label.is_some())
    }

    fn add_report(&mut self, report: InputReport) {
        self.notes.extend(report.notes);
        self.warnings.extend(report.warnings);
    }

    /// Whether anything in it can be scored.
    pub fn has_references(&self) -> bool {
        self.has_text() || self.has_labels()
    }

    fn add(&mut self, file: &SetFile, plan: &Plan, scoring: &Scoring) -> Result<()> {
        let mut reading = scoring.reading.clone();
        let id_column = reading.input.id_column.as_deref().filter(|_| !file.has_no_commands);
        let (clips, warnings) = read_clips(std::slice::from_ref(&file.path), id_column)?;
        self.warnings.extend(warnings);
        let metadata =
            if file.has_no_commands { Metadata::default() } else { Metadata::read(&file.path, &reading.input)? };
        // Where the sides of calls are the only speakers, no file has that column to read.
        let has_sides = plan.splits_channels || clips.iter().any(|clip| clip.channel.is_some_and(|it| it.is_shared));
        let is_manifest = clips.iter().any(|clip| clip.origin.is_some());
        let table = if is_manifest { Some(&file.path) } else { reading.input.meta.as_ref() };
        let is_made = |name: &str| match name {
            "speaker" | "channel" => has_sides && table.is_none_or(|it| lacks_column(it, name, &reading.input)),
            _ => false,
        };
        let wanted = scoring.reading.input.columns.iter().map(String::as_str);
        let made = Vec::from_iter(wanted.enumerate().filter(|(_, name)| is_made(name)));
        reading.input.columns.retain(|name| !made.iter().any(|made| made.1 == name));

        let mut known = HashMap::<String, VecDeque<Reference>>::new();
        for reference in self.references(file, &clips, &metadata, &reading)? {
            known.entry(reference.row.id.clone()).or_default().push_back(reference);
        }
        for (at, clip) in clips.iter().enumerate() {
            // Sides that only their file names have one id as references, and come in the same order.
            let of_file = clip.channel.and_then(|it| clip.id.strip_suffix(&format!("#{}", it.number)));
            let found = [Some(&*clip.id), of_file].into_iter().flatten().find_map(|id| known.get_mut(id)?.pop_front());
            let reference = found.ok_or_else(|| clip.error("the row has no reference"))?;
            let sides = if plan.splits_channels { clip.sides() } else { vec![clip.clone()] };
            if sides.len() > 1 && (reference.has_text || reference.label.is_some()) {
                let cause = "one reference cannot serve both sides of a call; instead of `split_channels`, give each side its own row and `channel`";
                return Err(clip.error(cause).into());
            }
            for side in sides {
                let mut item = Item::new(file, side, reference.clone(), metadata.fields(at));
                for &(column, name) in &made {
                    let channel = item.clip.channel.map(|it| it.number.to_string()).unwrap_or_default();
                    let value = if name == "speaker" { item.row.facts.speaker.clone() } else { channel };
                    item.row.facts.columns.insert(column, value);
                }
                self.items.push(item);
            }
        }
        let without_audio = known.iter().filter(|(_, rows)| !rows.is_empty()).map(|(id, _)| id).min();
        without_audio.map_or(Ok(()), |id| Err(Error::file(&file.path, format!("{id:?} has no audio"))))
    }

    fn references(
        &mut self,
        file: &SetFile,
        clips: &[Clip],
        metadata: &Metadata,
        reading: &CommandOptions,
    ) -> Result<Vec<Reference>> {
        let options = &reading.input;
        let mut references = Vec::new();
        if file.has_no_commands {
            for Clip { id, .. } in clips {
                let mut row = Row { id: id.clone(), ..Row::default() };
                row.facts.columns = vec![String::new(); options.columns.len()];
                references.push(Reference { row, has_text: false, label: Some(Label::default()) });
            }
        } else if Contents::are_labels(&file.path, options) {
            let (labels, report) = read_labels(&file.path, reading)?;
            self.add_report(report);
            for label in labels.labels {
                let mut row = Row { id: label.id.clone(), facts: label.facts.clone(), ..Row::default() };
                row.reference.set(label.text.as_deref().unwrap_or_default());
                references.push(Reference { row, has_text: label.text.is_some(), label: Some(label) });
            }
        } else if metadata.has_references {
            let options = InputOptions { references_only: true, ..options.clone() };
            let mut input = Input::open(std::slice::from_ref(&file.path), &options)?;
            let mut row = Row::default();
            while input.next_row(&mut row)? {
                references.push(Reference { row: row.clone(), has_text: true, label: None });
            }
            self.add_report(input.finish()?);
            if references.iter().all(|reference| reference.row.reference.text.trim().is_empty()) {
                self.warnings.push(format!(
                    "{}: every reference is empty, which means that nobody speaks; if the audio is not transcribed yet, remove that column",
                    file.path.display()
                ));
            }
        } else {
            let (rows, report) = metadata.rows(&file.path, clips, options)?;
            self.add_report(report);
            references.extend(rows.into_iter().map(|row| Reference { row, has_text: false, label: None }));
            self.notes.extend(clips.iter().any(|clip| clip.origin.is_some()).then(|| {
                let columns = metadata.column_names();
                let path = file.path.display();
                format!("{path}: read as having no references; if one of {columns} holds them, name it in `ref_column`")
            }));
        }
        Ok(references)
    }

    /// Refuses what the plan asks for and this set cannot give.
    fn check(&self, plan: &Plan, scoring: &Scoring) -> Result<()> {
        let has_commands =
            self.items.iter().any(|item| item.label.as_ref().is_some_and(|label| label.intent.is_some()));
        if let Some(file) = plan.sets.iter().find(|file| file.has_no_commands && !has_commands) {
            return Err(file.location.error("`non_commands` goes with a set of commands, and no row has an intent"));
        } else if scoring.grammar.is_some() && !self.has_labels() {
            return Err(plan.error_at("grammar", "a grammar needs a set with an `intent` column"));
        } else if let Some(location) = plan.sweep.location.as_ref().filter(|_| !self.has_text()) {
            return Err(location.error("a sweep counts deletions and insertions, and the set has no transcripts"));
        }
        let has_terms =
            !scoring.rules.settings.terms.is_empty() || self.items.iter().any(|item| !item.clip.terms.is_empty());
        for system in &plan.systems {
            let wants_terms = system.layers.chosen.contains(&Layer::Terms) || system.biases_terms();
            let gives_only_words =
                matches!(system.kind, Kind::Local(_) | Kind::Server(_) | Kind::Vendor(_)) || system.is_transformers();
            if wants_terms && !has_terms {
                return Err(system
                    .location
                    .error("this system needs terms; add `terms` to the plan, or a `terms` column to the set"));
            } else if gives_only_words && self.has_labels() && scoring.grammar.is_none() {
                return Err(system
                    .location
                    .error("the set has intents and this system gives only text; add a `grammar` to the plan"));
            }
        }
        Ok(())
    }
}

/// The first key of the plan that names a column which `file` lacks.
fn key_of_missing_column(file: &SetFile, scoring: &Scoring) -> Option<&'static str> {
    let input = &scoring.reading.input;
    let named = [
        ("id_column", input.id_column.as_slice()),
        ("ref_column", &input.ref_columns),
        ("speaker_column", input.speaker_column.as_slice()),
        ("slot_column", &scoring.reading.slot_columns),
        ("by", &input.columns),
    ];
    let is_missing = |name: &String| !file.has_no_commands && lacks_column(&file.path, name, input);
    named.into_iter().find(|(_, names)| names.iter().any(is_missing)).map(|(key, _)| key)
}
