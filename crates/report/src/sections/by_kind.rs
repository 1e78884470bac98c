//! Who is better on which kind of word, and which words of each kind go wrong.

use misheard_core::Summary;
use misheard_core::summary::{Comparison, Confusion};

use super::comparisons::{difference_cells, is_real};
use super::errors::confusion_cells;
use super::{ListLimits, per_system};
use crate::interval::Ends;
use crate::layout::{Block, Cell, INTERVAL, Scale, Section, Table};
use crate::words::{name, points};

pub(super) fn tests(summary: &Summary) -> Option<Section> {
    let all = summary.comparisons.iter().flat_map(|pair| pair.kinds.iter().map(move |(kind, test)| (kind, pair, test)));
    let mut all = Vec::from_iter(all.filter(|(.., test)| test.p_value.is_some()));
    all.sort_by_key(|(kind, ..)| **kind);
    let ends = |interval| Ends::resampled(interval, summary.resampling);
    let scale = Scale::holding(all.iter().map(|(.., test)| (test.difference, ends(test.interval).known())));
    let rows = all.iter().enumerate().map(|(at, &(kind, Comparison { a, b, .. }, test))| {
        let is_first = at == 0 || all[at - 1].0 != kind;
        let kind = if is_first { Cell::name(&kind.to_string()) } else { Cell::Text(String::new()) };
        [kind]
            .into_iter()
            .chain(difference_cells([a, b], test.difference, ends(test.interval), test.p_value, scale))
            .collect()
    });
    let table = Table::new(["kind", "difference", "points", &scale.label(" points"), INTERVAL, "corrected p"], rows);

    let mut blocks = vec![Block::Table(table)];
    for pair in &summary.comparisons {
        for (better, worse, sign) in [(&pair.a, &pair.b, 1.0), (&pair.b, &pair.a, -1.0)] {
            let real = pair.kinds.iter().filter(|(_, test)| is_real(test.p_value));
            let leads = real.filter_map(|(kind, test)| Some((kind, test.difference.filter(|it| it * sign > 0.0)?)));
            let leads =
                Vec::from_iter(leads.map(|(kind, lead)| format!("{} ({})", name(&kind.to_string()), points(lead))));
            let sentence = format!(
                "{} is better than {} by more than chance on: {}.",
                name(better),
                name(worse),
                leads.join(", ")
            );
            blocks.extend((!leads.is_empty()).then_some(Block::Text(sentence)));
        }
    }
    blocks.push(Block::Aside("The p-values are corrected for all kinds and all pairs of systems.".into()));
    Section::of("Comparisons by kind", (!all.is_empty()).then(|| blocks.into()))
}

pub(super) fn confusions(summary: &Summary, list_limits: ListLimits) -> Option<Section> {
    let parts = per_system(summary, |_, analysis| {
        let mut rows = Vec::new();
        for (kind, confusions) in &analysis.confusions_by_kind {
            let row = |(at, confusion): (usize, &Confusion)| {
                let kind = if at == 0 { Cell::name(&kind.to_string()) } else { Cell::Text(String::new()) };
                [kind].into_iter().chain(confusion_cells(confusion)).collect()
            };
            rows.extend(confusions.iter().take(list_limits.each_kind).enumerate().map(row));
        }
        Vec::from_iter((!rows.is_empty()).then(|| Block::Table(Table::new(["kind", "said", "written", "times"], rows))))
    });
    Section::of("Confusions by kind", parts).map(|section| Section { narrow: true, ..section })
}
