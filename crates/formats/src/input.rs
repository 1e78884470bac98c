//! The rows of a run: each reference with its hypotheses and facts.

use std::mem::swap;
use std::path::PathBuf;

use misheard_core::{Hypothesis, Row, Rows};

use misheard_timed::Rewriter;

use crate::error::Tally;
use crate::format::is_stdin;
use crate::meta::Meta;
use crate::pair::{ById, ByPosition, IdSet, Keys, duplicate, keep_one};
use crate::source::{Record, Side, open_sides};
use crate::systems::{check_hyp_columns, name_systems, rename};
use crate::table::names;
use crate::{Error, InputOptions, Progress};

/// What the user should know of how the input was read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputReport {
    /// For each system, the hypotheses with no reference.
    pub extra: Vec<u64>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

enum Pairing {
    Id(Box<ById>),
    Position(ByPosition),
}

/// A file of hypotheses, at the current row.
struct Partner {
    side: Side,
    pairing: Pairing,
    record: Record,
    found: bool,
}

/// Which file a wanted column comes from.
#[derive(Clone, Copy)]
enum Origin {
    Reference,
    Meta,
    Partner(usize),
}

/// Streams paired rows in the order of the reference.
pub struct Input {
    options: InputOptions,
    reference: Side,
    reader: ByPosition,
    record: Record,
    partners: Vec<Partner>,
    meta: Option<Meta>,
    origins: Vec<Origin>,
    reference_has_terms: bool,
    systems: Vec<String>,
    files: Vec<usize>,
    /// The GLM's rules for the reference, then for each system.
    rewriters: Vec<Option<Rewriter>>,
    warns_of_missing: bool,
    keys: Keys,
    seen: IdSet,
    first_id: String,
    count: usize,
    ended: bool,
    missing: Vec<Tally>,
    repeated: Tally,
    report: InputReport,
}

impl Input {
    /// Opens `REF HYP...`, or one table that holds both sides. `-` is standard input.
    pub fn open(paths: &[PathBuf], options: &InputOptions) -> Result<Self, Error> {
        Self::beside(Vec::new(), paths, options)
    }

    /// The same, where the caller has `read` some paths itself. If the first is one, it reports what is missing.
    pub(crate) fn beside(read: Vec<Option<Side>>, paths: &[PathBuf], options: &InputOptions) -> Result<Self, Error> {
        let warns_of_missing = read.first().is_none_or(Option::is_none);
        let options = &InputOptions { spreads_hyp_columns: paths.len() > 2, ..options.clone() };
        if paths.is_empty() {
            return Err(Error::Mismatch("give a reference and hypotheses, or one table with both".into()));
        }
        if paths.iter().chain(&options.meta).filter(|path| is_stdin(path)).count() > 1 {
            return Err(Error::Mismatch("only one file can be standard input".into()));
        }
        let mut report = InputReport::default();
        let mut sides = open_sides(read, paths, options, &mut report)?;
        let mut systems = vec![];
        let mut files = vec![];
        let rewriter = |side: &Side, is_reference| options.rewriter(side.nist_format?, is_reference);
        let mut rewriters = vec![rewriter(&sides[0].1, true)];
        for (index, side) in &sides[usize::from(paths.len() > 1 || options.references_only)..] {
            systems.extend((0..side.system_count()).map(|system| (&paths[*index], side.system_columns.get(system))));
            files.resize(systems.len(), *index);
            rewriters.resize_with(systems.len() + 1, || rewriter(side, false));
        }
        let systems = rename(name_systems(&systems, paths.len() == 1), &options.system_names)?;
        if options.spreads_hyp_columns {
            check_hyp_columns(&sides[1..], &options.hyp_columns)?;
        }
        let keys = Keys::new(sides.iter().any(|(_, side)| side.ids_ignore_case));
        if let Some(which) = options.repeated_ids {
            for (_, side) in sides.iter_mut().filter(|(_, side)| side.has_ids) {
                keep_one(side, which, keys.clone(), &mut report)?;
            }
        }
        let (_, reference) = sides.remove(0);
        let mut partners = vec![];
        for (_, side) in sides {
            let pairing = if reference.has_ids && side.has_ids {
                Pairing::Id(Box::new(ById::new(keys.clone())))
            } else {
                Pairing::Position(ByPosition::default())
            };
            if reference.has_ids != side.has_ids {
                let a = &reference.label;
                let b = &side.label;
                report.warnings.push(format!("only one of {a} and {b} has ids, so their rows are paired by position"));
            }
            partners.push(Partner { side, pairing, record: Record::default(), found: false });
        }
        let meta = options.meta.as_ref().map(|path| Meta::read(path, options, keys.clone())).transpose()?;
        Ok(Self {
            options: options.clone(),
            origins: find_origins(options, &reference, meta.as_ref(), &partners)?,
            reference_has_terms: names::first(&reference.columns, names::TERMS).is_some(),
            missing: systems.iter().map(|_| Tally::default()).collect(),
            reference,
            reader: ByPosition::default(),
            record: Record::default(),
            partners,
            meta,
            systems,
            files,
            rewriters,
            warns_of_missing,
            keys,
            seen: IdSet::default(),
            first_id: String::new(),
            count: 0,
            ended: false,
            repeated: Tally::default(),
            report,
        })
    }

    /// For each system, the index of its path.
    pub(crate) fn files(&self) -> &[usize] {
        &self.files
    }

    pub fn progress(&self) -> Progress {
        self.reference.progress.clone()
    }

    /// False where the rows are named by their place in the file.
    pub fn has_ids(&self) -> bool {
        self.reference.has_ids
    }

    /// The last reference's cells other than its id, with [`InputOptions::keep_fields`].
    pub(crate) fn take_fields(&mut self) -> serde_json::Map<String, serde_json::Value> {
        self.reference.source.take_fields()
    }

    /// Reads any rows that are left, and reports on the whole input.
    pub fn finish(mut self) -> Result<InputReport, Error> {
        let mut row = Row::default();
        while self.next_row(&mut row)? {}
        Ok(self.report)
    }

    /// Reads the reference's next row, and those paired with it by position.
    fn advance(&mut self) -> Result<bool, Error> {
        let has_reference = self.reader.next(&mut self.reference, &mut self.record)?;
        if self.partners.iter().all(|partner| matches!(partner.pairing, Pairing::Id(_))) {
            return Ok(has_reference);
        }
        let number = self.count + 1;
        let mut has_row = has_reference;
        for Partner { side, pairing, record, found } in &mut self.partners {
            let Pairing::Position(reader) = pairing else { continue };
            *found = reader.next(side, record)?;
            if *found && !has_row {
                if !ByPosition::pad(&mut self.reference, &mut self.record, number) {
                    return Err(ByPosition::unequal([(&mut self.reader, &mut self.reference), (reader, side)]));
                }
                has_row = true;
            }
        }
        for Partner { side, pairing, record, found } in self.partners.iter_mut().filter(|_| has_row) {
            let Pairing::Position(reader) = pairing else { continue };
            *found = *found || ByPosition::pad(side, record, number);
            if !*found {
                return Err(ByPosition::unequal([(&mut self.reader, &mut self.reference), (reader, side)]));
            }
            ByPosition::check_for_id((side, record), (&self.reference, &self.record), "--hyp-format")?;
            ByPosition::check_for_id((&self.reference, &self.record), (side, record), "--format")?;
        }
        Ok(has_row)
    }

    fn pair_by_id(&mut self) -> Result<(), Error> {
        let Record { id, line, .. } = &self.record;
        let key = self.keys.of(id);
        if let Err(first_line) = self.seen.insert(key, *line) {
            if self.partners.iter().any(|partner| partner.side.has_ids) {
                return Err(duplicate(&self.reference.label, id, *line, first_line));
            }
            self.repeated.add(id);
        }
        for Partner { side, pairing, record, found } in &mut self.partners {
            if let Pairing::Id(by_id) = pairing {
                *found = by_id.find(key, &self.seen, side, record, &self.options)?;
            }
        }
        Ok(())
    }

    fn move_texts(&mut self, row: &mut Row) -> Result<(), Error> {
        swap(&mut row.id, &mut self.record.id);
        swap(&mut row.reference, &mut self.record.texts[0].transcript);
        row.hypotheses.resize_with(self.systems.len(), Hypothesis::default);
        let mut slots = row.hypotheses.iter_mut();
        self.record.texts[1..].iter_mut().zip(&mut slots).for_each(|(text, slot)| swap(text, slot));
        for partner in &mut self.partners {
            for (system, slot) in (&mut slots).take(partner.side.system_count()).enumerate() {
                if partner.found {
                    swap(slot, &mut partner.record.texts[system]);
                } else {
                    slot.missing = true;
                    slot.transcript.set("");
                }
            }
        }
        for (side, rewriter) in self.rewriters.iter().enumerate() {
            let Some(rewriter) = rewriter else { continue };
            rewriter.rewrite(if side == 0 { &mut row.reference } else { &mut row.hypotheses[side - 1].transcript });
        }
        for (system, _) in row.hypotheses.iter().enumerate().filter(|(_, hypothesis)| hypothesis.missing) {
            if self.options.refuse_missing {
                let name = &self.systems[system];
                let id = &row.id;
                let cause = format!("{name} has no hypothesis for {id:?}; add it, or give --missing delete or skip");
                return Err(Error::at(&self.reference.label, self.record.line, cause));
            }
            self.missing[system].add(&row.id);
        }
        Ok(())
    }

    fn move_facts(&mut self, row: &mut Row) {
        swap(&mut row.facts, &mut self.record.facts);
        let facts = &mut row.facts;
        facts.columns.resize_with(self.origins.len(), String::new);
        for (index, (value, origin)) in facts.columns.iter_mut().zip(&self.origins).enumerate() {
            if let Origin::Partner(partner) = *origin {
                let Partner { record, found, .. } = &self.partners[partner];
                record.facts.columns.get(index).filter(|_| *found).map_or("", String::as_str).clone_into(value);
            }
        }
        let from_meta = self.meta.as_mut().map_or(&[][..], |meta| meta.join(&row.id, facts));
        for ((value, origin), known) in facts.columns.iter_mut().zip(&self.origins).zip(from_meta) {
            if matches!(origin, Origin::Meta) {
                value.clone_from(known);
            }
        }
        if self.options.speaker_column.is_some() {
            facts.speaker = facts.columns.pop().unwrap_or_default();
        }
        for partner in self.partners.iter_mut().filter(|partner| partner.found && !self.reference_has_terms) {
            if facts.terms.is_empty() {
                swap(&mut facts.terms, &mut partner.record.facts.terms);
            }
        }
    }

    /// Accounts for whatever the reference did not ask for.
    fn end(&mut self) -> Result<(), Error> {
        let label = &self.reference.label;
        if self.count == 0 {
            return Err(Error::file(label, "there are no rows"));
        }
        self.reference.source.report(&mut self.report);
        self.partners.iter().for_each(|partner| partner.side.source.report(&mut self.report));
        // Plain lines that were guessed to be so, and a side that alone lacks ids, have been spoken of.
        let is_unsaid = |side: &Side| !side.has_ids && !self.reference.has_ids && self.count > 1 && !side.guessed_plain;
        for Partner { side, .. } in self.partners.iter().filter(|partner| is_unsaid(&partner.side)) {
            self.report
                .notes
                .push(format!("{label} and {} have no ids, so their rows are paired by position", side.label));
        }
        let InputReport { extra, warnings, .. } = &mut self.report;
        warnings.extend(self.repeated.message(label, ["row", "rows"], "with the id of an earlier one, scored too"));
        for (name, missing) in self.systems.iter().zip(&self.missing).filter(|_| self.warns_of_missing) {
            warnings.extend(missing.message(name, ["reference", "references"], "with no hypothesis"));
        }
        for Partner { side, pairing, .. } in &mut self.partners {
            let left = match pairing {
                Pairing::Id(by_id) => by_id.finish(&self.seen, side, (label, &self.first_id))?,
                Pairing::Position(_) => Tally::default(),
            };
            extra.extend(std::iter::repeat_n(left.count, side.system_count()));
            warnings.extend(left.message(&side.label, ["hypothesis", "hypotheses"], "with no reference, not scored"));
        }
        extra.resize(self.systems.len(), 0);
        warnings.extend(self.meta.as_ref().and_then(Meta::warning));
        self.ended = true;
        Ok(())
    }
}

impl Rows for Input {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        self.systems.clone()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        if self.ended {
            return Ok(false);
        }
        if !self.advance()? {
            return self.end().map(|()| false);
        }
        self.count += 1;
        if self.count == 1 {
            self.first_id.clone_from(&self.record.id);
        }
        if self.reference.has_ids && !self.options.references_only {
            self.pair_by_id()?;
        }
        self.move_texts(row)?;
        self.move_facts(row);
        Ok(true)
    }
}

fn find_origins(
    options: &InputOptions,
    reference: &Side,
    meta: Option<&Meta>,
    partners: &[Partner],
) -> Result<Vec<Origin>, Error> {
    let mut files = vec![(Origin::Reference, &reference.label, &reference.columns)];
    files.extend(meta.map(|meta| (Origin::Meta, &meta.label, &meta.columns)));
    // The scorer slices such rows by the speaker of each word.
    let of_lines = vec!["speaker".to_owned()];
    files.extend(reference.lines_have_speakers.then_some((Origin::Reference, &reference.label, &of_lines)));
    let sides = partners.iter().map(|partner| &partner.side).enumerate();
    files.extend(sides.map(|(index, side)| (Origin::Partner(index), &side.label, &side.columns)));
    let find = |name: &String| {
        let found = files.iter().find(|(_, _, columns)| names::wanted(columns, name).is_some());
        found.map(|(origin, ..)| *origin).ok_or_else(|| {
            let lists = files.iter().map(|(_, label, columns)| format!("{label} has {}", names::list(*columns)));
            let lists = lists.collect::<Vec<_>>().join("; ");
            Error::Mismatch(format!("there is no column {name:?} ({lists}); {}", names::remedy_for_column(name)))
        })
    };
    options.wanted().map(find).collect()
}
