//! The headline figures, and what they rest on.

use misheard_core::Summary;
use misheard_core::summary::{NormalizerStep, Resampling, System};

use super::by_system::where_the_best_loses;
use super::{analysed, comparisons, critical};
use crate::interval::Ends;
use crate::layout::{Block, COUNTS, Cell, Scale, Section, Table};
use crate::words::{count, counted, fraction, frozen_in_words, name, percent};

pub(super) fn totals(summary: &Summary) -> Option<Section> {
    let (measure, units) = summary.measure();
    let has_intervals = analysed(summary).any(|(_, analysis)| analysis.interval.is_some());
    let mut head = vec!["system", measure];
    head.extend(has_intervals.then_some("95% interval"));
    head.extend([COUNTS, "S", "D", "I", "MER", "WIL", "rows wrong"]);
    let row = |system: &System| {
        let totals = system.totals;
        let counts = system.totals.counts;
        let mut cells = vec![Cell::name(&system.name), Cell::percent(totals.rate)];
        cells.extend(has_intervals.then(|| Cell::Figure(ends_of(summary, system).to_string())));
        cells.push(Cell::Figure(fraction(totals.errors, totals.ref_len)));
        cells.extend([counts.substitutions, counts.deletions, counts.insertions].map(|n| Cell::Figure(count(n))));
        cells.extend([system.mer, system.wil, system.utterance_error_rate].map(Cell::percent));
        cells
    };
    let mut blocks = vec![Block::Table(Table::new(head, summary.systems.iter().map(row)))];
    blocks.extend(summary.systems.iter().filter(|s| s.missing + s.extra > 0).map(|s| Block::Text(coverage(s))));

    let most_rows = summary.systems.iter().map(|system| system.utterances).max()?;
    let up_to = if summary.systems.iter().all(|system| system.utterances == most_rows) { "" } else { "up to " };
    let mut key = format!(
        "N counts the reference's {units}, in {up_to}{}. S, D and I are substitutions, deletions and insertions. MER is \
         the match error rate, and WIL the word information lost.",
        counted(most_rows, "row")
    );
    key.extend(resampling(summary).filter(|_| has_intervals).map(|how| format!(" {how}")));
    blocks.extend([key, frozen_in_words(summary.frozen.as_ref())].map(Block::Aside));
    Section::of("Totals", [blocks.into()])
}

/// The interval of a system's rate.
pub(crate) fn ends_of(summary: &Summary, system: &System) -> Ends {
    Ends::resampled(system.analysis.as_ref().and_then(|analysis| analysis.interval), summary.resampling)
}

pub(crate) fn coverage(system: &System) -> String {
    format!(
        "{}: {} scored; {} missing (no hypothesis); {} extra (no reference, not scored).",
        name(&system.name),
        counted(system.utterances, "row"),
        count(system.missing),
        count(system.extra)
    )
}

pub(crate) fn resampling(summary: &Summary) -> Option<String> {
    summary.resampling.map(resampling_in_words)
}

pub(crate) fn resampling_in_words(how: Resampling) -> String {
    format!("Intervals come from resampling {} {} {} times.", count(how.count), how.of, count(how.draws))
}

/// The result in a sentence or two.
pub(crate) fn verdict(summary: &Summary) -> Vec<String> {
    let (measure, units) = summary.measure();
    let mut ranked: Vec<(f64, &System)> = summary.systems.iter().filter_map(|s| Some((s.totals.rate?, s))).collect();
    ranked.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let Some(&(rate, best)) = ranked.first() else {
        return vec![format!("There is no {measure}: the references hold no {units}.")];
    };
    let standing = match ranked.get(1) {
        None => format!("has an overall {measure} of"),
        Some(&(next, _)) if next == rate => format!("shares the lowest {measure},"),
        Some(_) => format!("has the lowest {measure},"),
    };
    let analysis = best.analysis.as_ref();
    let lead = format!("{} {standing} {}{}.", name(&best.name), percent(rate), ends_of(summary, best).in_brackets());

    let against_next = ranked.get(1).and_then(|(_, next)| {
        let pair = [&best.name, &next.name];
        summary.comparisons.iter().find(|c| pair == [&c.a, &c.b] || pair == [&c.b, &c.a]).map(comparisons::in_words)
    });
    let critical = analysis.and_then(|a| a.critical_utterance_rate).map(|share| critical::in_words(share, summary));
    [Some(lead), against_next.or(critical)].into_iter().flatten().chain(where_the_best_loses(summary)).collect()
}

pub(super) fn normalizer_steps(summary: &Summary) -> Option<Section> {
    let steps = &summary.normalizer_steps;
    if steps.len() < 2 {
        return None;
    }
    let scale = Scale::holding(steps.iter().flat_map(|step| &step.rates).map(|&rate| (rate, None)));
    let systems = summary.systems.iter().flat_map(|system| [name(&system.name), scale.label("%")]);
    let row = |step: &NormalizerStep| {
        let rates = step.rates.iter().flat_map(|&rate| [Cell::percent(rate), scale.bar(rate, None, false)]);
        [Cell::Text(step.normalizer.to_string())].into_iter().chain(rates).collect()
    };
    let table = Table::new(["normaliser".to_owned()].into_iter().chain(systems), steps.iter().map(row));
    let reordered: Vec<String> = steps.iter().filter(|s| s.order_differs).map(|s| s.normalizer.to_string()).collect();
    let order = if reordered.is_empty() {
        "The systems rank the same under every normaliser.".to_owned()
    } else {
        format!("The systems' order depends on the normaliser: it differs under {}.", reordered.join(" and "))
    };
    let mut blocks = vec![Block::Table(table)];
    blocks.extend((summary.systems.len() > 1).then_some(Block::Text(order)));
    Section::of(format!("{} by normaliser", summary.measure().0), [blocks.into()])
}
