//! What each system costs and how fast it is, against its errors; and what a run is going to cost.

use misheard_core::bench::{DryRun, ModeName, Outstanding, Summary, System};

use crate::interval::Ends;
use crate::layout::{Block, Cell, INTERVAL, PriceChart, PricedSystem, Section, Table};
use crate::sections::comparisons::in_words;
use crate::sections::ends_of;
use crate::words::{NO_FIGURE, count, counted, decimal, money, name};

const BILLING: &str = "Costs are the plan's price times the audio's length; a vendor's bill may round \
                       each recording up, or add a charge for terms or speakers.";

fn hours(hours: Option<f64>) -> Cell {
    Cell::Figure(decimal(hours, if hours < Some(1.0) { 4 } else { 2 }))
}

fn real_time_factor(system: &System) -> Option<f64> {
    system.modes.iter().find(|mode| mode.mode == ModeName::Batch)?.real_time_factor
}

/// Over the conditions that all systems have.
fn rate(summary: &Summary, system: &System) -> (Option<f64>, Ends) {
    let score = summary.overall.score.as_ref();
    let scored = score.and_then(|score| Some((score, score.systems.iter().find(|it| it.name == system.name)?)));
    scored.map_or((None, Ends::Absent), |(score, it)| (it.totals.rate, ends_of(score, it)))
}

fn table(summary: &Summary) -> Table {
    let measure = summary.overall.score.as_ref().map(|score| score.measure().0);
    let row = |system: &System| {
        let (rate, ends) = rate(summary, system);
        let mut row = vec![Cell::name(&system.name)];
        row.extend(measure.iter().flat_map(|_| [Cell::percent(rate), Cell::Figure(ends.to_string())]));
        row.extend([
            Cell::Figure(decimal(real_time_factor(system), 3)),
            Cell::Figure(money(system.cost.map(|cost| cost.price_per_hour))),
            hours(system.cost.and_then(|cost| cost.hours)),
            Cell::Figure(money(system.cost.and_then(|cost| cost.total))),
        ]);
        row
    };
    let head = ["system"].into_iter().chain(measure.into_iter().flat_map(|measure| [measure, INTERVAL]));
    Table::new(head.chain(["real-time factor", "price an hour", "hours", "cost"]), summary.systems.iter().map(row))
}

/// What the most accurate system's price buys over the cheapest one's.
fn trade(summary: &Summary, points: &[PricedSystem]) -> Option<String> {
    let priced = points.iter().filter_map(|point| Some((point, point.price?)));
    let (cheapest, low) = priced.clone().min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.rate.total_cmp(&b.0.rate)))?;
    let (best, high) = priced.min_by(|a, b| a.0.rate.total_cmp(&b.0.rate).then(a.1.total_cmp(&b.1)))?;
    let is_theirs = |system: &String| *system == cheapest.name || *system == best.name;
    let comparisons = &summary.overall.score.as_ref()?.comparisons;
    let comparison = comparisons.iter().find(|it| is_theirs(&it.a) && is_theirs(&it.b))?;
    Some(format!(
        "Of the systems with a price, {} is the cheapest, at {} an hour, and {} makes the fewest errors, at {}. {}",
        name(&cheapest.name),
        money(Some(low)),
        name(&best.name),
        money(Some(high)),
        in_words(comparison)
    ))
}

pub(super) fn costs(summary: &Summary) -> Option<Section> {
    summary.systems.iter().find(|system| system.cost.is_some())?;
    let point = |system: &System| {
        let (rate, ends) = rate(summary, system);
        let price = system.cost.map(|cost| cost.price_per_hour);
        let real_time_factor = real_time_factor(system);
        Some(PricedSystem { name: system.name.clone(), price, rate: rate?, interval: ends.known(), real_time_factor })
    };
    let points = Vec::from_iter(summary.systems.iter().filter_map(point));
    let trade = trade(summary, &points);
    let score = summary.overall.score.as_ref().filter(|_| !points.is_empty());
    let chart = score.map(|score| Block::PriceChart(PriceChart { measure: score.measure().0, points }));
    let key = format!("Hours are those of the recordings that were answered, in every condition. {BILLING}");
    let blocks = chart.into_iter().chain([Block::Table(table(summary))]).chain(trade.map(Block::Text));
    Section::of("Cost and speed", [Vec::from_iter(blocks.chain([Block::Aside(key)])).into()])
}

/// The figures of `bench --dry-run`, without its notes and warnings.
pub fn dry_run_terminal(dry_run: &DryRun) -> String {
    let DryRun { systems, cost, .. } = dry_run;
    let has_jobs = systems.iter().any(|system| system.to_fetch > 0);
    let has_unusable = systems.iter().any(|system| system.unusable > 0);
    let row = |system: &Outstanding| {
        let mut row = vec![Cell::name(&system.name), Cell::Figure(count(system.to_send)), hours(Some(system.hours))];
        row.extend([money(system.price_per_hour), money(system.cost), count(system.reused)].map(Cell::Figure));
        row.extend(has_jobs.then(|| Cell::Figure(count(system.to_fetch))));
        row.extend(has_unusable.then(|| Cell::Figure(count(system.unusable))));
        row
    };
    let head = ["system", "to send", "hours", "price an hour", "cost", "reused"].into_iter();
    let head = head.chain(has_jobs.then_some("to fetch")).chain(has_unusable.then_some("unusable"));
    let mut blocks = vec![Block::Table(Table::new(head, systems.iter().map(row)))];
    let to_send = counted(systems.iter().map(|system| system.to_send).sum(), "recording");
    let mut lead = vec![format!("Over all systems and conditions, the run would transcribe {to_send}.")];
    if systems.iter().any(|system| system.cost.is_some()) {
        let lacks_price = systems.iter().any(|system| system.cost.is_none() && system.to_send > 0);
        let rest =
            if lacks_price { format!(", without the systems whose price is {NO_FIGURE}") } else { String::new() };
        lead.push(format!("The run would cost {}{rest}.", money(Some(*cost))));
        blocks.push(Block::Aside(BILLING.into()));
    }
    crate::terminal::unsigned(&Vec::from_iter(
        [Section::lead(lead), Section::of("Work to do", [blocks.into()])].into_iter().flatten(),
    ))
}
