//! Patterns in the errors that point to a cause.

mod signals;
mod trials;

use strum::VariantArray;

use crate::summary::{Finding, UnderSwitch};
use crate::{Counts, ratio};
pub(crate) use signals::Signals;
use signals::{CHANCE_SCALE, MIN_REPEATS, SIGNALS, Signal};
use trials::Switch;
pub(crate) use trials::{Savings, Trials};

const EXAMPLE_ROWS: usize = 5;
/// Fewer errors than this are no pattern.
const MIN_ERRORS: u64 = 5;

#[derive(Clone, Default)]
struct Evidence {
    errors: u64,
    rows: u64,
    /// The rows with the most, most first.
    examples: Vec<(u64, String)>,
}

/// One system's signals over all rows.
#[derive(Clone, Default)]
pub(crate) struct Patterns {
    evidence: [Evidence; SIGNALS],
    savings: Savings,
}

/// A system, for the findings to compare with the others.
pub(crate) struct Entrant<'a> {
    pub name: &'a str,
    pub counts: Counts,
    pub patterns: &'a Patterns,
}

struct Wording {
    code: &'static str,
    /// What the errors are.
    what: &'static str,
    text: &'static str,
}

impl Patterns {
    pub(crate) fn add(&mut self, id: &str, signals: &Signals, savings: &Savings) {
        for (evidence, &errors) in self.evidence.iter_mut().zip(&signals.0) {
            evidence.errors += errors;
            evidence.rows += u64::from(errors > 0);
            if errors > evidence.examples.get(EXAMPLE_ROWS - 1).map_or(0, |least| least.0) {
                let at = evidence.examples.partition_point(|example| example.0 >= errors);
                evidence.examples.insert(at, (errors, id.to_owned()));
                evidence.examples.truncate(EXAMPLE_ROWS);
            }
        }
        let sums = self.savings.0.as_flattened_mut().iter_mut();
        sums.zip(savings.0.as_flattened()).for_each(|(sum, saved)| *sum += saved);
    }

    fn errors(&self, signal: Signal) -> u64 {
        self.evidence[signal as usize].errors
    }

    /// The parts of an earlier release hold no count of all, and put every error under one of the three.
    fn all_errors(&self) -> u64 {
        let three = [Signal::Deletions, Signal::Insertions, Signal::Substitutions].map(|signal| self.errors(signal));
        self.errors(Signal::All).max(three.iter().sum())
    }

    fn share(&self, signal: Signal) -> f64 {
        self.errors(signal) as f64 / self.all_errors().max(1) as f64
    }

    /// In short rows most words are at an edge, so only what chance does not explain counts.
    fn loses_edges(&self) -> bool {
        let by_chance = self.errors(Signal::EdgeByChance) / CHANCE_SCALE;
        let excess = self.errors(Signal::EdgeDeletions).saturating_sub(by_chance);
        self.share(Signal::EdgeDeletions) >= 0.15
            && excess >= MIN_ERRORS
            && 2 * excess >= self.errors(Signal::Deletions).saturating_sub(by_chance)
    }

    /// Whether most of the words that `switch` takes from the references were wrong, as they are not by chance.
    fn singles_out(&self, switch: Switch) -> bool {
        let [errors, units] = self.savings.0[switch as usize];
        2 * errors >= units
    }

    fn holds(&self, signal: Signal) -> bool {
        let errors = self.errors(signal);
        let share = self.share(signal);
        let deletions = self.errors(Signal::Deletions);
        let insertions = self.errors(Signal::Insertions);
        let enough = errors >= MIN_ERRORS;
        // Twice as many as the other sort, and two standard deviations from an even split.
        let outnumbers =
            |other: u64| errors >= 2 * other && (errors - other) as f64 >= 2.0 * ((errors + other) as f64).sqrt();
        match signal {
            Signal::EdgeDeletions => self.loses_edges(),
            Signal::Deletions => enough && !self.loses_edges() && share >= 0.4 && outnumbers(insertions),
            Signal::TextOnSilence => errors > 0,
            Signal::Loops => errors > MIN_REPEATS as u64 && share >= 0.01,
            Signal::Insertions => enough && share >= 0.35 && outnumbers(deletions),
            Signal::Substitutions => enough && share >= 0.6,
            Signal::EmptyOutputs | Signal::OtherScript => enough && share >= 0.05,
            Signal::SpokenPunctuation => enough && share >= 0.05 && self.singles_out(Switch::SpokenPunctuation),
            Signal::Fillers => enough && share >= 0.05 && self.singles_out(Switch::DropFillers),
            Signal::EdgeByChance | Signal::All => false,
        }
    }

    /// The switch that takes away most of the errors of `signal`.
    fn remedy(&self, signal: Signal) -> Option<Switch> {
        let helps = |switch: &Switch| 2 * self.savings.0[*switch as usize][0] >= self.errors(signal) as i64;
        Switch::VARIANTS.iter().copied().find(|switch| switch.signal() == signal).filter(helps)
    }

    fn wording(&self, signal: Signal, counts: &Counts) -> Option<Wording> {
        let [code, what, text] = match signal {
            Signal::EdgeDeletions => [
                "edge_deletions",
                "deletions at the start or end of a row",
                "Speech is lost at the edges of rows, which points to voice detection cutting it off. Try a lower threshold or more padding.",
            ],
            Signal::Deletions => [
                "deletions",
                "deletions",
                "Deletions pile up, which points to voice detection dropping quiet speech, or to a model that skips passages.",
            ],
            Signal::TextOnSilence => [
                "text_on_silence",
                "insertions on empty references",
                "Text was written where nobody spoke: silence or noise is being turned into words. Try voice detection before the model.",
            ],
            Signal::Loops => [
                "repetition_loops",
                "insertions inside repetitions",
                "The model falls into repetition loops, as it does when given silence or noise.",
            ],
            Signal::Insertions => [
                "insertions",
                "insertions",
                "Insertions pile up, which points to silence or background speech turned into text, or to references that leave words out.",
            ],
            Signal::Substitutions if 5 * counts.hits < counts.ref_len() => [
                "substitutions",
                "substitutions",
                "Hardly a word agrees. Check that each hypothesis is paired with its own reference, and is in the same language.",
            ],
            Signal::Substitutions => [
                "substitutions",
                "substitutions",
                "Most errors are one word written for another, which points to the capture (microphone, noise, bandwidth) or to vocabulary that the model lacks.",
            ],
            Signal::EmptyOutputs => [
                "empty_outputs",
                "the words of rows with an empty hypothesis",
                "The system wrote nothing for whole rows. Look for requests that failed or timed out, and for audio that it could not read.",
            ],
            Signal::SpokenPunctuation => [
                "spoken_punctuation",
                "dictated marks, such as \"comma\", that only one side spells out",
                "One side writes dictated punctuation as words, and the other does not. That is a setting or a convention, and no fault of recognition.",
            ],
            Signal::Fillers if self.savings.0[Switch::DropFillers as usize][1] * 2 < self.errors(signal) as i64 => [
                "dropped_fillers",
                "fillers, such as \"uh\"",
                "The references leave out fillers that the system writes. That is a difference of style, unless you need clean text.",
            ],
            Signal::Fillers => [
                "dropped_fillers",
                "fillers, such as \"uh\"",
                "The system leaves out or respells fillers that the references keep. That is a difference of style, unless you need verbatim text.",
            ],
            Signal::OtherScript if self.remedy(signal).is_some() => [
                "other_script",
                "due to the script",
                "The two sides write the language in different scripts, so words that agree count as errors.",
            ],
            Signal::OtherScript => [
                "other_script",
                "in rows whose two sides are in different scripts",
                "The two sides are in different scripts, which no switch folds together. Check the language that the system was told or detected, or transliterate one side.",
            ],
            Signal::EdgeByChance | Signal::All => return None,
        };
        Some(Wording { code, what, text })
    }
}

impl Entrant<'_> {
    fn rate_under(&self, switch: Switch) -> Option<f64> {
        let [errors, units] = self.patterns.savings.0[switch as usize];
        ratio(self.counts.errors().saturating_sub_signed(errors), self.counts.ref_len().saturating_sub_signed(units))
    }

    /// The findings of this one among `all`, largest first. Rows with no hypothesis play no part.
    pub(crate) fn findings(&self, all: &[Self]) -> Vec<Finding> {
        let patterns = self.patterns;
        let mut signals = Vec::from_iter(Signal::VARIANTS.iter().copied().filter(|&signal| patterns.holds(signal)));
        signals.sort_by_key(|&signal| std::cmp::Reverse(patterns.errors(signal)));
        let finding = |signal: Signal| {
            let Wording { code, what, text } = patterns.wording(signal, &self.counts)?;
            let Evidence { errors, rows, examples } = &patterns.evidence[signal as usize];
            let under_switch = patterns.remedy(signal).map(|switch| self.under(switch, all));
            let evidence = format!(
                "{errors} of {} errors ({:.0}%) are {what}, in {rows} row{}.{}",
                patterns.all_errors(),
                100.0 * patterns.share(signal),
                if *rows == 1 { "" } else { "s" },
                under_switch.as_ref().map(|under| self.in_words(under)).unwrap_or_default(),
            );
            let rows = examples.iter().map(|example| example.1.clone()).collect();
            Some(Finding { code: code.into(), text: text.into(), evidence, rows, under_switch, places: Vec::new() })
        };
        signals.into_iter().filter_map(finding).collect()
    }

    fn under(&self, switch: Switch, all: &[Self]) -> UnderSwitch {
        let mut rated = Vec::from_iter(all.iter().filter_map(|each| Some((each.rate_under(switch)?, each))));
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        let overtakes = |a: &(f64, &Self)| rated.iter().any(|b| a.0 < b.0 && a.1.counts.rate() > b.1.counts.rate());
        UnderSwitch {
            switch: switch.flag().into(),
            rate: self.rate_under(switch),
            rates: all.iter().map(|each| each.rate_under(switch)).collect(),
            order: rated.iter().map(|each| each.1.name.to_owned()).collect(),
            order_differs: rated.iter().any(overtakes),
        }
    }

    fn in_words(&self, under: &UnderSwitch) -> String {
        let percent = |rate: f64| format!("{:.2}%", 100.0 * rate);
        let Some((rate, before)) = under.rate.zip(self.counts.rate()) else {
            return format!(" With {} nothing is left to score.", under.switch);
        };
        let mut rates = Vec::from_iter(under.rates.iter().flatten().copied());
        rates.sort_by(f64::total_cmp);
        let order =
            Vec::from_iter(under.order.iter().zip(rates).map(|(name, rate)| format!("{name} {}", percent(rate))));
        let order = match (order.len(), under.order_differs) {
            (1, _) => String::new(),
            (_, true) => format!(", and the order of systems changes to {}", order.join(", ")),
            (_, false) => format!(", and the order of systems stays {}", order.join(", ")),
        };
        format!(" With {} its rate goes from {} to {}{order}.", under.switch, percent(before), percent(rate))
    }
}
