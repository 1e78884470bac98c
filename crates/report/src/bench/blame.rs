//! Which stage the errors are charged to, and what the stages that can be tuned are worth.

use misheard_core::bench::{Blame, Cause, Layer, Summary, SweepPoint, System};
use misheard_core::ratio;

use crate::layout::{Block, Cell, Part, Plot, RowMention, Scale, Section, Table};
use crate::words::{count, counted, name, percent};

/// What it is called, and what to try.
fn in_words(cause: Cause) -> [&'static str; 2] {
    match cause {
        Cause::Failure => ["failures", "Fix the causes that the table of failures lists."],
        Cause::CutSpeech => {
            ["speech that was cut", "Lower the voice detector's threshold, or keep more audio around a voice."]
        }
        Cause::DroppedText => {
            ["text that the decoder dropped", "See each row's `cut` for the limit or check that dropped it."]
        }
        Cause::InventedText => {
            ["text written where nobody spoke", "Use voice detection before the model, or raise its threshold."]
        }
        Cause::Correction => [
            "corrections that were wrong",
            "Shorten the list of terms, or remove the layer that introduces most errors.",
        ],
        Cause::Vocabulary => [
            "missing vocabulary",
            "Add these words to `terms`, then turn on `bias_terms` or the terms layer of `correct`.",
        ],
        Cause::NarrowBand => {
            ["narrow-band audio", "Record at 16 kHz or more, or choose a model trained on telephone speech."]
        }
        Cause::Noise => ["noise", "Bring the microphone nearer, or choose a model that is robust to noise."],
        Cause::SecondVoice => ["a second voice", "Give each speaker a microphone, or separate the voices first."],
        Cause::Echo => ["echo", "Bring the microphone nearer, or damp the room."],
        Cause::Level => ["level and clipping", "Set the gain so that peaks stay a little under full scale."],
        Cause::AddedSilence => ["added silence", "Trim silence before the model."],
        Cause::MixedCondition => {
            ["several effects at once", "Give each effect a condition of its own to tell them apart."]
        }
        Cause::Recognition => ["wrong words", "Try a larger model, or bias it toward the words of the commands."],
        Cause::Understanding => [
            "right words that were misunderstood",
            "Add these sentences to the grammar, or to the intent model's data.",
        ],
        Cause::NoMatch => [
            "words that the grammar has no rule for",
            "Read the transcripts; a `text` column would show whether the grammar or the recogniser is at fault.",
        ],
        Cause::Threshold => ["right commands rejected as unsure", "Lower `reject_below`, and watch the wrong actions."],
        Cause::Unexplained => ["no evidence of a cause", "Try a larger model, and audit the references."],
    }
}

fn total(blame: &[Blame]) -> u64 {
    blame.iter().map(|blame| blame.errors).sum()
}

/// What a table of blame counts.
#[derive(Clone, Copy, PartialEq)]
enum Counted {
    WordErrors,
    WrongTurns,
}

impl Counted {
    fn noun(self) -> &'static str {
        if self == Self::WordErrors { "error" } else { "wrong turn" }
    }

    fn choose<'a>(self, of_words: &'a [Blame], of_commands: &'a [Blame]) -> &'a [Blame] {
        if self == Self::WordErrors { of_words } else { of_commands }
    }
}

fn advice(system: &System, kind: Counted) -> Option<String> {
    let blame = kind.choose(&system.blame, &system.command_blame);
    let first = blame.first()?;
    let [what, remedy] = in_words(first.cause);
    let noun = kind.noun();
    let system = name(&system.name);
    Some(match first.cause {
        Cause::Unexplained if kind == Counted::WrongTurns => format!(
            "None of the {noun}s of {system} has evidence of a cause. That needs its transcripts, and the set's `text`."
        ),
        Cause::Unexplained => format!("None of the {noun}s of {system} has evidence of a cause. {remedy}"),
        _ => format!(
            "For {system}, look first at {what}: {} of {}. {remedy}",
            count(first.errors),
            counted(total(blame), noun)
        ),
    })
}

/// For the best system that has errors to explain. Where there are commands, they are what matters.
pub(super) fn first_to_fix(summary: &Summary) -> Option<String> {
    let with_wrong_turns = summary.systems.iter().filter(|system| !system.command_blame.is_empty());
    if let Some(best) = with_wrong_turns.min_by_key(|system| total(&system.command_blame)) {
        return advice(best, Counted::WrongTurns);
    }
    let systems = summary.overall.score.as_ref()?.systems.iter().zip(&summary.systems);
    let best = systems.filter(|pair| !pair.1.blame.is_empty()).min_by_key(|pair| pair.0.totals.errors)?.1;
    advice(best, Counted::WordErrors)
}

fn per_system(summary: &Summary, title: &str, key: &str, blocks: impl Fn(&System) -> Vec<Block>) -> Option<Section> {
    let parts = summary.systems.iter().map(|system| Part { heading: Some(name(&system.name)), blocks: blocks(system) });
    Section::keyed(title, parts, key)
}

pub(super) fn causes(summary: &Summary) -> Option<Section> {
    tables(summary, "What is to blame", Counted::WordErrors)
}

pub(super) fn of_commands(summary: &Summary) -> Option<Section> {
    tables(summary, "What is to blame for commands", Counted::WrongTurns)
}

fn tables(summary: &Summary, title: &str, kind: Counted) -> Option<Section> {
    let noun = kind.noun();
    let key = format!(
        "Each {noun} is attributed to one cause. A condition gets those that it adds to the first condition's."
    );
    per_system(summary, title, &key, |system| {
        let blame = kind.choose(&system.blame, &system.command_blame);
        let Some(first) = blame.first() else { return Vec::new() };
        let cells = summary.conditions.iter().filter(|_| summary.conditions.len() > 1);
        let cells = Vec::from_iter(
            cells.filter_map(|it| Some((&it.name, it.systems.iter().find(|cell| cell.name == system.name)?))),
        );
        let row = |Blame { cause, errors, .. }: &Blame| {
            let share = ratio(*errors, total(blame));
            let mut row =
                vec![Cell::Text(in_words(*cause)[0].into()), Cell::Figure(count(*errors)), Cell::percent(share)];
            row.push(Scale::WHOLE.bar(share, None, *cause == Cause::Unexplained));
            let within = cells.iter().map(|(_, cell)| kind.choose(&cell.blame, &cell.command_blame));
            let within = within.map(|own| own.iter().find(|blame| blame.cause == *cause));
            row.extend(within.map(|blame| Cell::Figure(blame.map_or("·".into(), |blame| count(blame.errors)))));
            row
        };
        let head = ["cause", &format!("{noun}s"), "share", "0 to 100%"]
            .map(String::from)
            .into_iter()
            .chain(cells.iter().map(|cell| name(cell.0)));
        let rows = Vec::from_iter(first.rows.iter().map(|id| RowMention::of(id)));
        let mut blocks = vec![Block::Table(Table::new(head, blame.iter().map(row)))];
        blocks.extend(advice(system, kind).map(Block::Text));
        // A page has rows to link to only where there are transcripts.
        let ids = Vec::from_iter(first.rows.iter().map(|id| name(id))).join(", ");
        blocks.extend((!rows.is_empty()).then(|| match summary.overall.score {
            Some(_) => Block::Rows("The clearest examples are", rows),
            None => Block::Aside(format!("The clearest examples are {ids}")),
        }));
        blocks
    })
}

pub(super) fn sweep(summary: &Summary) -> Option<Section> {
    let key = "These figures are from before correction. A higher threshold cuts more speech; a lower one lets more noise reach the model.";
    per_system(summary, "The voice threshold", key, |System { sweep, .. }| {
        let Some(best) = sweep.iter().min_by_key(|point| (point.totals.errors, !point.in_use)) else {
            return Vec::new();
        };
        let table = || {
            let row = |SweepPoint { threshold, in_use, totals, .. }: &SweepPoint| {
                let mut row = vec![Cell::Text(format!("{threshold}{}", if *in_use { " (in use)" } else { "" }))];
                let counts = [totals.counts.deletions, totals.counts.insertions, totals.errors];
                row.extend(
                    counts.map(|errors| Cell::Figure(count(errors))).into_iter().chain([Cell::percent(totals.rate)]),
                );
                row
            };
            Table::new(["threshold", "deletions", "insertions", "errors", "rate"], sweep.iter().map(row))
        };
        let place = |SweepPoint { totals, .. }: &SweepPoint| {
            ratio(totals.counts.insertions, totals.ref_len).zip(ratio(totals.counts.deletions, totals.ref_len))
        };
        let line = Vec::from_iter(sweep.iter().filter_map(place));
        let plot = Plot {
            title: "Deletions against insertions",
            caption: "Each dot is a threshold. Nearer the corner is better.",
            across: "insertions",
            up: "deletions",
            across_scale: Scale::holding(line.iter().map(|point| (Some(point.0), None))),
            scale: Scale::holding(line.iter().map(|point| (Some(point.1), None))),
            labels: sweep.iter().map(|point| point.threshold.to_string()).collect(),
            dots: line.clone(),
            line,
            diagonal: false,
            figures: table(),
        };
        let conditions = Vec::from_iter(best.conditions.keys().map(|condition| name(condition))).join(", ");
        let sentence = match sweep.iter().find(|point| point.in_use) {
            Some(_) if best.in_use => format!("In {conditions}, no threshold does better than the one in use."),
            Some(used) => {
                let fewer = counted(used.totals.errors - best.totals.errors, "error");
                format!("In {conditions}, {} does best: {fewer} fewer than the one in use.", best.threshold)
            }
            None => format!("In {conditions}, {} does best, at {}.", best.threshold, percent(best.totals.rate)),
        };
        let plots = (plot.line.len() > 1).then(|| Block::Plots(vec![plot]));
        [Block::Table(table()), Block::Text(sentence)].into_iter().chain(plots).collect()
    })
}

pub(super) fn layers(summary: &Summary) -> Option<Section> {
    let key = "Each layer is compared with the text that the layers before it produce. The column of each kind shows errors fixed / introduced.";
    per_system(summary, "What correcting and hiding are worth", key, |System { layers, hiding, .. }| {
        let kinds = std::collections::BTreeSet::from_iter(layers.iter().flat_map(|layer| layer.kinds.keys()));
        let row = |layer: &Layer| {
            let mut row = vec![Cell::Text(layer.name.clone())];
            row.extend([layer.corrections, layer.fixed, layer.introduced].map(|times| Cell::Figure(count(times))));
            let worth = kinds.iter().map(|kind| layer.kinds.get(kind).copied().unwrap_or_default());
            row.extend(
                worth.map(|worth| Cell::Figure(format!("{} / {}", count(worth.fixed), count(worth.introduced)))),
            );
            row
        };
        let head = ["layer", "corrections", "fixed", "introduced"]
            .map(String::from)
            .into_iter()
            .chain(kinds.iter().map(ToString::to_string));
        let table = (!layers.is_empty()).then(|| Block::Table(Table::new(head, layers.iter().map(row))));
        let hidden = hiding.map(|it| {
            let errors = counted(it.errors_hidden, "error");
            let right = counted(it.right_words_hidden, "right word");
            let lines = format!("{} of {}", count(it.lines_hidden), counted(it.lines, "line"));
            Block::Text(format!(
                "Hiding lines with a confidence under {} hides {lines}, with {errors} and {right}.",
                it.threshold
            ))
        });
        table.into_iter().chain(hidden).collect()
    })
}
