//! The test set: each recording with its reference, its label, or both.

use std::collections::HashMap;

use misheard_core::commands::Label;
use misheard_core::{Row, Rows};
use misheard_correct::Layer;
use misheard_formats::{Clip, Contents, Input, InputOptions, InputReport, lacks_column, read_clips, read_labels};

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
            set.add(file, scoring).map_err(|error| match key_of_missing_column(file, scoring) {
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

    fn add(&mut self, file: &SetFile, scoring: &Scoring) -> Result<()> {
        let path = std::slice::from_ref(&file.path);
        let options = &scoring.reading.input;
        let (clips, warnings) = read_clips(path, options.id_column.as_deref().filter(|_| !file.has_no_commands))?;
        self.warnings.extend(warnings);
        let mut known = HashMap::new();
        if file.has_no_commands {
            for Clip { id, .. } in &clips {
                let mut row = Row { id: id.clone(), ..Row::default() };
                row.facts.columns = vec![String::new(); options.columns.len()];
                known.insert(id.clone(), (row, false, Some(Label { id: id.clone(), ..Label::default() })));
            }
        } else if file.path.is_dir() {
            let cause = "a set is a manifest that gives each recording's text or intent, and this is a folder";
            return Err(Error::file(&file.path, cause));
        } else if Contents::are_labels(&file.path, options) {
            let (labels, report) = read_labels(&file.path, &scoring.reading)?;
            self.add_report(report);
            for label in labels.labels {
                let mut row = Row { id: label.id.clone(), facts: label.facts.clone(), ..Row::default() };
                row.reference.set(label.text.as_deref().unwrap_or_default());
                known.insert(label.id.clone(), (row, label.text.is_some(), Some(label)));
            }
        } else {
            let mut input = Input::open(path, &InputOptions { references_only: true, ..options.clone() })?;
            let mut row = Row::default();
            while input.next_row(&mut row)? {
                known.insert(row.id.clone(), (row.clone(), true, None));
            }
            self.add_report(input.finish()?);
        }
        for clip in clips {
            let found = known.remove(&clip.id);
            let (mut row, has_text, label) = found.ok_or_else(|| clip.error("the row has no reference"))?;
            let name = file.path.parent().and_then(|folder| clip.path.strip_prefix(folder).ok()).unwrap_or(&clip.path);
            let span = (clip.offset > 0.0 || clip.duration.is_some()).then(|| {
                format!(
                    "#t={},{}",
                    clip.offset,
                    clip.duration.map(|it| (clip.offset + it).to_string()).unwrap_or_default()
                )
            });
            row.facts.audio_span =
                clip.duration.map(|seconds| (clip.offset, clip.offset + seconds)).or(row.facts.audio_span);
            let written = format!("{}{}", name.display(), span.unwrap_or_default());
            self.items.push(Item { clip, written, row, has_text, label });
        }
        known.keys().min().map_or(Ok(()), |id| Err(Error::file(&file.path, format!("{id:?} has no audio"))))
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
            let wants_terms =
                system.layers.chosen.contains(&Layer::Terms) || system.local().is_some_and(|local| local.bias_terms);
            let gives_only_words = matches!(system.kind, Kind::Local(_) | Kind::Server(_));
            if wants_terms && !has_terms {
                return Err(system
                    .location
                    .error("this system needs terms; give the plan `terms`, or the set that column"));
            } else if gives_only_words && self.has_labels() && scoring.grammar.is_none() {
                return Err(system.location.error("the set has intents and this system gives words; add a `grammar`"));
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
