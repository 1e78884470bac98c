//! Opens all the files of a run together, since how one is read can depend on the others.

use std::path::{Path, PathBuf};

use misheard_timed::{Markup, Recordings, TimedFormat};

use super::folder::{self, Documents};
use super::segments::SegmentColumns;
use super::text::{Kaldi, Plain, Trn, read_document};
use super::timed::{TimedFile, arrange_sides};
use super::{Record, Side, locate, table_side};
use crate::detect::{Opened, Plan, Probe, check_column_options, open_table, settle};
use crate::format::{is_stdin, label, stem};
use crate::options::Role;
use crate::table::Known;
use crate::{Error, Format, InputOptions, InputReport, Lines};

pub(crate) enum Content {
    Rows(Side),
    Timed { label: String, recordings: Recordings },
}

/// The reference's side and then the hypotheses', each with the index of its path.
/// A side that is `read` already stands in for the path at its index.
pub(crate) fn open_sides(
    mut read: Vec<Option<Side>>,
    paths: &[PathBuf],
    options: &InputOptions,
    report: &mut InputReport,
) -> Result<Vec<(usize, Side)>, Error> {
    let role = |index: usize| match (index, paths.len()) {
        (_, 1) if !options.references_only => Role::Both,
        (0, _) => Role::Reference,
        _ => Role::Hypothesis,
    };
    let known = Known::transcripts(options);
    let is_folder = |path: &Path| !is_stdin(path) && path.is_dir();
    let mut probes = vec![];
    for (index, path) in paths.iter().enumerate() {
        let role = role(index);
        let is_file = !is_folder(path) && read.get(index).is_none_or(Option::is_none);
        probes.push(is_file.then(|| Probe::new(path, role, role.format(options), &known)).transpose()?);
    }
    if role(0) != Role::Both {
        settle(&mut probes.iter_mut().flatten().collect::<Vec<_>>())?;
    }
    report.warnings.extend(probes.iter().flatten().filter_map(Probe::warning));
    // Plain lines wait, as they are one document where another side turns out to be timed.
    let is_plain = |probe: &Option<Probe>| probe.as_ref().is_some_and(|probe| probe.plan.format == Format::Lines);
    let mut order: Vec<_> = probes.into_iter().enumerate().collect();
    order.sort_by_key(|(_, probe)| is_plain(probe));
    let mut contents = vec![];
    let mut any_timed = false;
    for (index, probe) in order {
        let (content, note) = match probe {
            None => match read.get_mut(index).and_then(Option::take) {
                Some(side) => (Content::Rows(side), None),
                None => open_folder(&paths[index], role(index), options, &mut report.warnings)?,
            },
            Some(mut probe) => {
                check_column_options(&probe.plan, options)?;
                if any_timed && probe.plan.format == Format::Lines {
                    probe.plan.format = Format::Document;
                    probe.plan.guessed = true;
                }
                open_file(probe, options)?
            }
        };
        any_timed |= matches!(content, Content::Timed { .. });
        contents.push((index, content, note));
    }
    contents.sort_by_key(|(index, ..)| *index);
    for (index, content, note) in &contents {
        let label = label(&paths[*index]);
        report.notes.extend(note.iter().map(|note| format!("{label}: read as {note}")));
        match content {
            Content::Timed { .. } if role(0) == Role::Both => return Err(needs_both_sides(&label)),
            // A folder's order is only that of its names, so position means nothing.
            Content::Rows(side) if !side.has_ids && !any_timed && paths.iter().any(|path| is_folder(path)) => {
                return Err(Error::file(&label, "this has no ids to pair with the names of the folder's files"));
            }
            _ => {}
        }
    }
    let contents = contents.into_iter().map(|(_, content, _)| content);
    if any_timed {
        return arrange_sides(contents.collect(), options, report);
    }
    Ok(contents.filter_map(Content::into_side).enumerate().collect())
}

/// Opens hypotheses that have no reference.
pub(crate) fn open_alone(path: &Path, options: &InputOptions, report: &mut InputReport) -> Result<Content, Error> {
    let role = Role::Hypothesis;
    let (content, note) = if !is_stdin(path) && path.is_dir() {
        open_folder(path, role, options, &mut report.warnings)?
    } else {
        let mut probe = Probe::new(path, role, role.format(options), &Known::transcripts(options))?;
        settle(&mut [&mut probe])?;
        report.warnings.extend(probe.warning());
        check_column_options(&probe.plan, options)?;
        open_file(probe, options)?
    };
    report.notes.extend(note.map(|note| format!("{}: read as {note}", label(path))));
    Ok(content)
}

impl Content {
    fn into_side(self) -> Option<Side> {
        if let Self::Rows(side) = self { Some(side) } else { None }
    }
}

/// The same file from its start.
pub(crate) fn reopen(plan: &Plan, options: &InputOptions) -> Result<Option<Side>, Error> {
    Ok(open_file(Probe::again(plan.clone()), options)?.0.into_side())
}

fn needs_both_sides(label: &str) -> Error {
    Error::file(label, "this holds only one side; give the hypotheses too: REF HYP")
}

/// The switches are for references. What a recogniser writes in brackets is just its text.
fn markup(role: Role, options: &InputOptions) -> Markup {
    if role.has_reference() { options.markup() } else { Markup::default() }
}

/// The content, and how it was read unless the user knows already.
fn open_file(mut probe: Probe, options: &InputOptions) -> Result<(Content, Option<String>), Error> {
    let plan = probe.plan.clone();
    let label = label(&plan.path);
    let name = stem(&plan.path);
    let markup = markup(plan.role, options);
    let progress = probe.progress();
    let timed = |format, text: &str| {
        let mut recordings = Recordings::default();
        let read =
            TimedFile { path: &plan.path, name: &name, format, text }.read(&mut recordings, plan.role, options)?;
        let note = (plan.guessed || format == TimedFormat::Json).then_some(read);
        Ok((Content::Timed { label: label.clone(), recordings }, note))
    };
    if let Some(format) = plan.format.timed().filter(|_| !plan.format.is_table()) {
        return timed(format, &probe.lines()?.whole()?);
    }
    let (side, note) = match plan.format {
        Format::Kaldi => {
            let source = Kaldi { lines: probe.lines()?, markup, ids_have_digits: plan.ids_have_digits };
            (Side::new(label, source), "kaldi (an id, then the text)".to_owned())
        }
        Format::Trn => {
            let columns = vec!["speaker".to_owned()];
            let source = Trn { lines: probe.lines()?, markup: options.markup(), wanted: locate(&columns, options) };
            let side = Side { columns, ids_ignore_case: true, nist_format: Some("trn"), ..Side::new(label, source) };
            (side, "trn (the text, then an id in brackets)".to_owned())
        }
        Format::Lines => {
            let side = Side::new(label, Plain::new(probe.lines()?, markup));
            (Side { has_ids: false, guessed_plain: plan.guessed, ..side }, "lines (no ids; paired by position)".into())
        }
        Format::Document => {
            let mut record = Record::default();
            read_document(probe.lines()?, &name, markup, &mut record)?;
            (Side { has_ids: false, ..Side::new(label, vec![record].into_iter()) }, "one document".to_owned())
        }
        format => match probe.table(&Known::transcripts(options))? {
            Opened::Json(text) => return timed(TimedFormat::Json, &text),
            Opened::Table(table) => {
                if let Some(columns) = SegmentColumns::find(table.columns(), plan.role, options) {
                    let mut recordings = Recordings::default();
                    let note = columns.read(table, (&plan.path, &name), &mut recordings, markup)?;
                    return Ok((Content::Timed { label, recordings }, Some(note)));
                }
                let (side, columns) = table_side(table, &plan.path, plan.role, options)?;
                (side, format!("{format} ({columns})"))
            }
        },
    };
    let note = (plan.guessed || plan.format.is_table()).then_some(note);
    let plan = (!is_stdin(&plan.path) && plan.path.is_file()).then_some(plan);
    Ok((Content::Rows(Side { plan, progress, ..side }), note))
}

fn open_folder(
    path: &Path,
    role: Role,
    options: &InputOptions,
    warnings: &mut Vec<String>,
) -> Result<(Content, Option<String>), Error> {
    let label = label(path);
    let markup = markup(role, options);
    if role == Role::Both {
        return Err(needs_both_sides(&label));
    }
    let (mut members, skipped) = folder::list(path, role, role.format(options))?;
    warnings.extend(skipped);
    warnings.extend(folder::look_into_documents(&mut members, role.format(options))?);
    let files = format!("a folder of {} file{}", members.len(), if members.len() == 1 { "" } else { "s" });
    if members.iter().all(|member| member.format == Format::Document) {
        let side = Side::new(label, Documents { members: members.into_iter(), markup });
        return Ok((Content::Rows(side), Some(format!("{files} (each one document)"))));
    }
    let mut recordings = Recordings::default();
    let mut kinds = std::collections::BTreeSet::new();
    for member in &members {
        let lines = Lines::open(&member.path)?;
        kinds.insert(if let Some(format) = member.format.timed() {
            let text = if format == TimedFormat::Json { lines.whole_reply() } else { lines.whole() }?;
            TimedFile { path: &member.path, name: &member.name, format, text: &text }.read(
                &mut recordings,
                role,
                options,
            )?
        } else if member.format.is_table() {
            let table = open_table(&member.path, &Known::transcripts(options))?;
            let cause =
                "a table in a folder is one recording, with the columns start, end and text; give any other by itself";
            let columns = SegmentColumns::find(table.columns(), role, options)
                .ok_or_else(|| Error::file(lines.label(), cause))?;
            columns.read(table, (&member.path, &member.name), &mut recordings, markup)?
        } else {
            let mut record = Record::default();
            read_document(lines, &member.name, markup, &mut record)?;
            let added = recordings.add_text(&member.name, record.texts.remove(0).transcript);
            added.map_err(|error| Error::timed(&member.path.display().to_string(), error))?;
            "plain text".to_owned()
        });
    }
    Ok((Content::Timed { label, recordings }, Some(format!("{files} ({})", Vec::from_iter(kinds).join(", ")))))
}
