//! What the systems did, overall and for each slice.

use misheard_core::commands::summary::{Figures, Measure, Rate, Slice, Summary, System};
use misheard_core::commands::{Outcome, Success};

use super::{ListLimits, comparisons, coverage, left_out, per_system};
use crate::interval::Ends;
use crate::layout::{Block, Cell, Scale, Section, Table};
use crate::sections::{resampling_in_words, speakers_cell};
use crate::words::{count, counted, fraction, frozen_in_words, interval, name, percent};

pub(super) fn in_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Correct => "correct",
        Outcome::WrongCommand => "wrong command",
        Outcome::MissingSlot => "missing slot",
        Outcome::WrongSlot => "wrong slot",
        Outcome::Rejected => "rejected",
        Outcome::NoResponse => "no response",
        Outcome::FalseAccept => "false accept",
        Outcome::CorrectlyIgnored => "correctly ignored",
    }
}

fn rate(figures: &Figures, outcome: Outcome) -> Rate {
    figures.rates.outcomes[&outcome]
}

fn with_interval(rate: Rate) -> [Cell; 2] {
    [Cell::percent(rate.rate), Cell::Figure(interval(rate.interval))]
}

pub(crate) fn rule(summary: &Summary) -> String {
    let needs = match summary.success {
        Success::Intent => "the intent",
        Success::RequiredSlots => "the intent and every required slot",
        Success::Exact => "the intent and every slot, with none extra",
    };
    let threshold = summary.reject_below.map(|below| format!(" A confidence under {below} is a rejection."));
    format!("Correct means {needs}.{}", threshold.unwrap_or_default())
}

pub(super) fn certainty(summary: &Summary) -> String {
    match summary.resampling {
        None => "Intervals take the turns as independent.".into(),
        Some(how) => resampling_in_words(how),
    }
}

pub(super) fn totals(summary: &Summary) -> Option<Section> {
    let row = |system: &System| {
        let figures = &system.figures;
        let rates = [rate(figures, Outcome::Correct), rate(figures, Outcome::Rejected), figures.rates.wrong_action];
        [Cell::name(&system.name)].into_iter().chain(rates.into_iter().flat_map(with_interval)).collect()
    };
    let head = ["system", "correct", "95% interval", "rejected", "95% interval", "wrong actions", "95% interval"];
    let mut blocks = vec![Block::Table(Table::new(head, summary.systems.iter().map(row)))];
    blocks.extend(summary.systems.iter().filter(|s| s.missing + s.extra > 0).map(|s| Block::Text(coverage(s))));
    blocks.push(Block::Aside(format!(
        "{} Correct and rejected are shares of the commands; wrong actions are a share of all turns. \
        A wrong action is a wrong command, a missing or wrong slot, or a false accept. {}",
        rule(summary),
        certainty(summary)
    )));
    blocks.push(Block::Aside(frozen_in_words(summary.frozen.as_ref())));
    Section::of("Totals", [blocks.into()])
}

pub(super) fn outcomes(summary: &Summary) -> Option<Section> {
    per_system(summary, "Outcomes", "", |system| {
        let rates = &system.figures.rates;
        let row = |what: &str, over: &str, rate: Rate| {
            let [share, ends] = with_interval(rate);
            let bar = Scale::WHOLE.bar(rate.rate, rate.interval, false);
            let counts = fraction(rate.count, rate.of);
            (rate.of > 0)
                .then(|| vec![Cell::Text(what.into()), share, bar, ends, Cell::Figure(counts), Cell::Text(over.into())])
        };
        let rows = rates.outcomes.iter().map(|(&outcome, &rate)| {
            row(in_words(outcome), if outcome.is_of_command() { "commands" } else { "non-commands" }, rate)
        });
        let rows = rows.chain([row("any wrong action", "all turns", rates.wrong_action)]).flatten();
        vec![Block::Table(Table::new(
            ["outcome", "rate", &Scale::WHOLE.label("%"), "95% interval", "turns", "out of"],
            rows,
        ))]
    })
}

pub(super) fn slices(summary: &Summary, list_limits: ListLimits) -> Vec<Option<Section>> {
    let all = summary.systems.iter().flat_map(|system| system.slices.values()).flatten();
    let has_speakers = all.into_iter().any(|slice| slice.speakers.is_some());
    let row = |slice: &Slice| {
        let figures = &slice.figures;
        let correct = rate(&slice.figures, Outcome::Correct);
        let [share, ends] = with_interval(correct);
        let mut cells =
            vec![Cell::name(&slice.value), share, Scale::WHOLE.bar(correct.rate, correct.interval, slice.thin), ends];
        cells.extend(
            [rate(figures, Outcome::Rejected), figures.rates.wrong_action].map(|rate| Cell::percent(rate.rate)),
        );
        cells.extend([correct.of, figures.rates.wrong_action.of].map(|turns| Cell::Figure(count(turns))));
        cells.extend(has_speakers.then(|| speakers_cell(slice.speakers)));
        cells.push(Cell::Text(if slice.thin { "thin" } else { "" }.into()));
        cells
    };
    let section = |column: &String| {
        let is_thin = summary.systems.iter().flat_map(|system| &system.slices[column]).any(|slice| slice.thin);
        let key = if is_thin { "A thin slice has too few speakers or turns to judge by." } else { "" };
        per_system(summary, &format!("By {}", name(column)), key, |system| {
            let all = &system.slices[column];
            // Thin slices are the first to go.
            let mut shown = Vec::from_iter(0..all.len());
            shown.sort_by_key(|&at| all[at].thin);
            shown.truncate(list_limits.rows);
            shown.sort_unstable();
            let column = name(column);
            let scale = Scale::WHOLE.label("%");
            let head = [&column, "correct", &scale, "95% interval", "rejected", "wrong actions", "commands", "turns"];
            let head = head.into_iter().chain(has_speakers.then_some("speakers")).chain([""]);
            let table = Block::Table(Table::new(head, shown.iter().map(|&at| row(&all[at]))));
            [table].into_iter().chain(left_out(shown.len(), all.len(), "slices")).collect()
        })
    };
    summary.systems.iter().take(1).flat_map(|system| system.slices.keys()).map(section).collect()
}

/// The result in a few sentences.
pub(crate) fn verdict(summary: &Summary) -> Vec<String> {
    let correct = |system: &System| rate(&system.figures, Outcome::Correct);
    let mut ranked = Vec::from_iter(&summary.systems);
    ranked.sort_by(|a, b| correct(b).rate.unwrap_or(0.0).total_cmp(&correct(a).rate.unwrap_or(0.0)));
    let Some(&best) = ranked.first() else { return Vec::new() };
    let system = name(&best.name);
    let right = correct(best);
    let wrong = best.figures.rates.wrong_action;
    let acted = format!("acts wrongly in {} of {}", percent(wrong.rate), counted(wrong.of, "turn"));
    if right.of == 0 {
        return vec![format!("{system} {acted}, none of which is a command.")];
    }
    let share = percent(right.rate);
    let commands = counted(right.of, "command");
    let ends = Ends::of(right.interval).in_brackets();
    let rejected = percent(rate(&best.figures, Outcome::Rejected).rate);
    let against_next = ranked.get(1).and_then(|next| {
        let pair = [&best.name, &next.name];
        let mut pairs = summary.comparisons.iter().filter(|each| each.measure == Measure::Correct);
        pairs.find(|each| pair == [&each.a, &each.b] || pair == [&each.b, &each.a]).map(comparisons::in_words)
    });
    let lead = format!("{system} gets {share} of {commands} right{ends}.");
    [lead, format!("It rejects {rejected} of them, and {acted}.")]
        .into_iter()
        .chain(against_next)
        .chain(best.threshold.as_ref().map(super::target::verdict))
        .collect()
}
