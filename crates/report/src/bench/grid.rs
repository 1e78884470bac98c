//! Each system in each condition.

use std::collections::BTreeMap;

use misheard_core::bench::{self, Condition, Summary};
use misheard_core::commands::Outcome;

use crate::interval::Ends;
use crate::layout::{Block, COUNTS, Cell, Scale, Section, Table};
use crate::sections::comparisons::in_words;
use crate::sections::{ends_of, resampling};
use crate::words::{count, counted, fraction, interval, name, printable, signed};

/// A condition's name stands on its first row only.
fn names(condition: &Condition, at: usize) -> [Cell; 2] {
    [
        if at == 0 { Cell::name(&condition.name) } else { Cell::Text(String::new()) },
        Cell::name(&condition.systems[at].name),
    ]
}

pub(super) fn rates(summary: &Summary) -> Option<Section> {
    let overall = summary.overall.score.as_ref()?;
    let (measure, units) = overall.measure();
    let scored = summary.conditions.iter().filter_map(|condition| Some((condition, condition.scores.score.as_ref()?)));
    let charted = scored
        .clone()
        .flat_map(|(_, score)| score.systems.iter().map(move |it| (it.totals.rate, ends_of(score, it).known())));
    let scale = Scale::holding(charted);
    let has_loss = summary.conditions.iter().flat_map(|condition| &condition.systems).any(|cell| cell.loss.is_some());
    let mut rows = Vec::new();
    let mut sentences = Vec::new();
    for (condition, score) in scored {
        for (at, (system, cell)) in score.systems.iter().zip(&condition.systems).enumerate() {
            let totals = system.totals;
            let ends = ends_of(score, system);
            let mut cells = Vec::from(names(condition, at));
            cells.extend([Cell::percent(totals.rate), scale.bar(totals.rate, ends.known(), false)]);
            cells.extend([ends.to_string(), fraction(totals.errors, totals.ref_len)].map(Cell::Figure));
            let loss = cell
                .loss
                .as_ref()
                .map(|loss| [signed(loss.difference), Ends::resampled(loss.interval, score.resampling).signed()]);
            cells.extend(loss.unwrap_or_default().map(Cell::Figure).into_iter().filter(|_| has_loss));
            rows.push(cells);
        }
        let mut ranked = Vec::from_iter(score.systems.iter().filter(|system| system.totals.rate.is_some()));
        ranked.sort_by_key(|system| system.totals.errors);
        if let [best, next, ..] = ranked[..] {
            let is_theirs = |a: &String| *a == best.name || *a == next.name;
            let found = score.comparisons.iter().find(|it| is_theirs(&it.a) && is_theirs(&it.b));
            sentences.extend(found.map(|it| Block::Text(format!("{}: {}", name(&condition.name), in_words(it)))));
        }
    }
    let mut head =
        Vec::from(["condition", "system", measure, &scale.label("%"), "95% interval", COUNTS].map(String::from));
    head.extend(["points lost", "95% interval"].map(String::from).into_iter().filter(|_| has_loss));
    let mut key =
        format!("N counts the reference's {units}. Where nobody speaks it is 0, and everything written is an error.");
    key.extend(has_loss.then(|| {
        format!(
            " \"Points lost\" is the rise in the rate from {}, over the rows that failed in neither condition.",
            name(&summary.conditions[0].name)
        )
    }));
    key.extend(resampling(overall).map(|how| format!(" {how}")));
    let blocks = [Block::Table(Table::new(head, rows))].into_iter().chain(sentences).chain([Block::Aside(key)]);
    Section::of(format!("{measure} in each condition"), [Vec::from_iter(blocks).into()])
}

pub(super) fn commands(summary: &Summary) -> Option<Section> {
    let overall = summary.overall.commands.as_ref()?;
    let mut rows = Vec::new();
    for condition in &summary.conditions {
        for (at, system) in condition.scores.commands.iter().flat_map(|commands| &commands.systems).enumerate() {
            let rates = &system.figures.rates;
            let mut cells = Vec::from(names(condition, at));
            let [correct, rejected, accepted] =
                [Outcome::Correct, Outcome::Rejected, Outcome::FalseAccept].map(|it| rates.outcomes[&it]);
            cells.extend([Cell::percent(correct.rate), Scale::WHOLE.bar(correct.rate, correct.interval, false)]);
            cells.push(Cell::Figure(interval(correct.interval)));
            cells.extend(
                [correct, rejected, rates.wrong_action, accepted].map(|it| Cell::Figure(fraction(it.count, it.of))),
            );
            rows.push(cells);
        }
    }
    let head = [
        "condition",
        "system",
        "correct",
        "0 to 100%",
        "95% interval",
        "count",
        "rejected",
        "wrong actions",
        "false accepts",
    ];
    let key = format!(
        "{} False accepts are out of the turns with no command, and wrong actions are out of all turns.",
        crate::commands::rule(overall)
    );
    Section::of("Commands in each condition", [vec![Block::Table(Table::new(head, rows)), Block::Aside(key)].into()])
}

pub(super) fn failures(summary: &Summary) -> Option<Section> {
    let mut rows = Vec::new();
    for (condition, bench::Cell { name: system, failures, .. }) in
        summary.conditions.iter().flat_map(|it| it.systems.iter().map(move |cell| (it, cell)))
    {
        let mut kinds = BTreeMap::new();
        failures.iter().for_each(|row| kinds.entry(row.failure.kind).or_insert((0, row)).0 += 1);
        rows.extend(kinds.into_iter().map(|(kind, (times, first))| {
            let example = format!("{}: {}", name(&first.id), printable(&first.failure.message));
            let what = Cell::Text(kind.to_string().replace('_', " "));
            vec![Cell::name(&condition.name), Cell::name(system), what, Cell::Figure(count(times)), Cell::Text(example)]
        }));
    }
    let effect = if summary.disagreement.is_some() { "is left out of the figures" } else { "counts as no output" };
    let key = format!(
        "Each count is out of {}. A failure {effect}, and the next run tries it again.",
        counted(summary.recordings, "recording")
    );
    let has_any = !rows.is_empty();
    let blocks =
        vec![Block::Table(Table::new(["condition", "system", "failure", "count", "first"], rows)), Block::Aside(key)];
    Section::of("Failures", has_any.then(|| blocks.into()))
}
