//! The tables of an estimate.

use misheard_core::summary::Interval;
use misheard_sampling::summary::{Comparison, Estimated, Gap, Rate, Skipped, System};

use super::amount;
use super::slices::slices;
use crate::interval::Ends;
use crate::layout::{Block, Cell, INTERVAL, Part, Scale, Section, Table};
use crate::sections::critical::unchecked_in_words;
use crate::words::{
    count, counted, fraction, frozen_in_words, interval, listed, name, percent, signed, signed_interval,
};

pub(super) const SCOPE: &str = "The intervals cover the uncertainty of labelling only a sample of this pool. They do not cover other speakers, or errors in the references.";
const LABELLED: &str = "labelled: errors / N";
const SHOWN_IDS: usize = 5;
/// With fewer labelled units of a kind, its interval runs to several hundred per cent.
const FEW_OF_KIND: u64 = 10;

pub(super) fn sections(estimated: &Estimated, max_slices: usize) -> Vec<Section> {
    let columns = estimated.systems[0].slices.keys().map(|column| slices(estimated, column, max_slices));
    let first = [totals(estimated), skipped(&estimated.skipped), comparisons(estimated)];
    first.into_iter().chain(columns).chain([kinds(estimated)]).flatten().collect()
}

pub(super) fn scale<'a>(rates: impl Iterator<Item = &'a Rate>) -> Scale {
    Scale::holding(rates.map(|it| (it.rate, it.interval)))
}

pub(super) fn rate_cells(title: String, figures: &Rate, scale: Scale, hollow: bool) -> Vec<Cell> {
    vec![
        Cell::Text(title),
        Cell::percent(figures.rate),
        scale.bar(figures.rate, figures.interval, hollow),
        Cell::Figure(unless_exact(figures.interval, interval)),
    ]
}

/// An estimate's interval closes to a point where no further label could change it.
fn unless_exact(ends: Option<Interval>, in_words: fn(Option<Interval>) -> String) -> String {
    if ends.is_some_and(|[low, high]| low == high) { "exact".into() } else { in_words(ends) }
}

fn totals(estimated: &Estimated) -> Option<Section> {
    let scale = scale(estimated.systems.iter().map(|system| &system.figures));
    let row = |system: &System| rate_cells(name(&system.name), &system.figures, scale, false);
    let head = ["system", estimated.measure, &scale.label("%"), INTERVAL];
    let mut blocks = vec![Block::Table(Table::new(head, estimated.systems.iter().map(row)))];
    blocks.push(Block::Text(format!(
        "Estimated for the pool of {} from {} with references.",
        amount(&estimated.pool),
        amount(&estimated.labelled)
    )));
    blocks.extend(estimated.systems.iter().filter(|system| system.missing > 0).map(|system| {
        let clips = counted(system.missing, "clip");
        Block::Text(format!("{} has no output for {clips}, whose words count as deletions.", name(&system.name)))
    }));
    blocks.extend(estimated.between_people.map(|people| {
        Block::Text(format!(
            "Two people who typed the same {} differ by {}{}. No system's {} can be measured much below that.",
            counted(people.clips, "clip"),
            percent(people.rate),
            in_brackets(people.interval),
            estimated.measure
        ))
    }));
    blocks.extend([SCOPE.into(), frozen_in_words(estimated.frozen.as_ref())].map(Block::Aside));
    Section::of("Estimates", [blocks.into()])
}

pub(super) fn in_brackets(ends: Option<Interval>) -> String {
    Ends::of(ends.filter(|[low, high]| low < high)).in_brackets()
}

fn skipped(skipped: &Skipped) -> Option<Section> {
    let reasons = [
        ("No reference", &skipped.unlabelled),
        ("Unintelligible", &skipped.unintelligible),
        ("In the wrong language", &skipped.wrong_language),
    ];
    let line = |(reason, ids): (&str, &Vec<String>)| {
        let shown = listed(&Vec::from_iter(ids.iter().map(|id| name(id))), SHOWN_IDS);
        (!ids.is_empty()).then(|| Block::Text(format!("{reason} ({}): {shown}", count(ids.len() as u64))))
    };
    let key = format!(
        "They stand for {} of the pool's words. They are not counted as right: their errors are estimated from the \
         labelled clips, like those of the clips that were not drawn.",
        percent(skipped.share)
    );
    Section::keyed("Skipped clips", [Vec::from_iter(reasons.into_iter().filter_map(line)).into()], &key)
}

fn gap_cells(title: String, gap: &Gap, scale: Scale) -> Vec<Cell> {
    let finding = match (gap.is_clear(), gap.is_tie()) {
        (true, _) => "clear",
        (_, true) => "tied",
        _ => "could be chance",
    };
    vec![
        Cell::Text(title),
        Cell::Figure(signed(gap.difference)),
        scale.bar(gap.difference, gap.interval, !gap.is_clear()),
        Cell::Figure(unless_exact(gap.interval, signed_interval)),
        Cell::Text(finding.into()),
    ]
}

fn comparisons(estimated: &Estimated) -> Option<Section> {
    let pairs = Some(&estimated.comparisons).filter(|pairs| !pairs.is_empty())?;
    let scale = Scale::holding(pairs.iter().map(|pair| (pair.gap.difference, pair.gap.interval)));
    let row = |pair: &Comparison| gap_cells(format!("{} − {}", name(&pair.b), name(&pair.a)), &pair.gap, scale);
    let head = ["difference", "points", &scale.label(" points"), INTERVAL, "finding"];
    Section::of("Comparisons", [vec![Block::Table(Table::new(head, pairs.iter().map(row)))].into()])
}

/// A part for each system, under its name where there are several.
pub(super) fn per_system(estimated: &Estimated, blocks: impl Fn(&System) -> Vec<Block>) -> Vec<Part> {
    let heading = |system: &System| (estimated.systems.len() > 1).then(|| name(&system.name));
    estimated.systems.iter().map(|system| Part { heading: heading(system), blocks: blocks(system) }).collect()
}

fn kinds(estimated: &Estimated) -> Option<Section> {
    let rows_of = |system: &System| {
        let kinds = system.kinds.iter().map(|(kind, figures)| (name(kind.as_str()), *figures));
        let seen = kinds.filter(|(_, figures)| figures.labelled_errors + figures.labelled_ref_len > 0);
        let shown = |(title, figures): (String, Rate)| {
            let is_thin = figures.labelled_ref_len < FEW_OF_KIND && estimated.labelled.clips < estimated.pool.clips;
            (title, if is_thin { Rate { rate: None, interval: None, ..figures } } else { figures })
        };
        Vec::from_iter(seen.map(shown).chain([("clips with any".into(), system.critical_clips)]))
    };
    let scale = scale(Vec::from_iter(estimated.systems.iter().flat_map(rows_of)).iter().map(|row| &row.1));
    let row = |(title, figures): (String, Rate)| {
        let mut cells = rate_cells(title, &figures, scale, false);
        cells.push(Cell::Figure(fraction(figures.labelled_errors, figures.labelled_ref_len)));
        cells
    };
    let head = ["kind", "error rate", &scale.label("%"), INTERVAL, LABELLED];
    let mut parts = per_system(estimated, |it| vec![Block::Table(Table::new(head, rows_of(it).into_iter().map(row)))]);
    let unchecked = unchecked_in_words(&estimated.not_looked_for, estimated.labelled.clips);
    parts.push(Vec::from_iter(unchecked.map(Block::Text)).into());
    let key = format!(
        "Rates are weighted to the pool, and so are not the ratios of the labelled counts. A kind gets a rate only if at least {FEW_OF_KIND} of its words are labelled."
    );
    Section::keyed("Critical errors", parts, &key)
}
