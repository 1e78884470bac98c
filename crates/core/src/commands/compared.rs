//! Systems of several runs on the same turns, compared by their outcomes alone.

use serde::{Deserialize, Serialize};

use super::Outcome;
use super::summary::{Comparison, Denominator, Measure, Rate};
use crate::ratio;
use crate::stats::Ledger;

/// What the intervals need to know of a turn.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Turn {
    pub id: String,
    pub speaker: String,
    pub recording: String,
}

/// A system's outcome in each turn, or `None` where it gave nothing and such turns were left out.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Outcomes {
    pub name: String,
    pub outcomes: Vec<Option<Outcome>>,
}

/// Its serialised form is part of the `--json` document of `compare`, so keys only ever get added.
#[derive(Clone, Debug, Serialize)]
pub struct Compared {
    pub signature: String,
    pub systems: Vec<System>,
    pub comparisons: Vec<Comparison>,
    /// For each system that two runs have.
    pub changes: Vec<Changes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
}

#[derive(Clone, Debug, Serialize)]
pub struct System {
    pub name: String,
    pub correct: Rate,
    pub wrong_action: Rate,
}

/// The ids of the turns that only `b` has right, and of those that only `a` has.
#[derive(Clone, Debug, Serialize)]
pub struct Changes {
    pub a: String,
    pub b: String,
    pub fixed: Vec<String>,
    pub broken: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Gate {
    pub limit: f64,
    pub passed: bool,
    /// Where the later run is worse by more than the limit and than chance.
    pub regressions: Vec<Comparison>,
    /// The systems of the earlier run that the later one lacks.
    pub absent: Vec<String>,
    /// The turns that the earlier run judged and the later one left out.
    pub skipped: u64,
}

impl Compared {
    /// `pairs` are the positions of a system in an earlier run and in a later one.
    pub fn new(signature: String, turns: &[Turn], systems: &[&Outcomes], pairs: &[[usize; 2]]) -> Self {
        let names = Vec::from_iter(systems.iter().map(|system| system.name.clone()));
        let ledgers = [Measure::Correct, Measure::WrongAction].map(|measure| {
            let mut ledger = Ledger::default();
            for (row, Turn { id, speaker, recording }) in turns.iter().enumerate() {
                ledger.add(id, speaker, recording, systems.iter().map(|system| measure.counts(system.outcomes[row]?)));
            }
            (measure, ledger)
        });
        let rate = |system: &Outcomes, measure: Measure, denominator| {
            let counted =
                |(row, &outcome): (usize, &Option<Outcome>)| Some((row, measure.counts(outcome?)?.substitutions > 0));
            let rows = Vec::from_iter(system.outcomes.iter().enumerate().filter_map(counted));
            let count = rows.iter().filter(|row| row.1).count() as u64;
            let of = rows.len() as u64;
            Rate { count, of, denominator, rate: ratio(count, of), interval: ledgers[0].1.share_interval(&rows) }
        };
        let system = |system: &&Outcomes| System {
            name: system.name.clone(),
            correct: rate(system, Measure::Correct, Denominator::CommandTurns),
            wrong_action: rate(system, Measure::WrongAction, Denominator::AllTurns),
        };
        let only_right_in = |right: usize, wrong: usize| {
            let is_right = |system: usize, row: usize| systems[system].outcomes[row].map(Outcome::is_right);
            let is_so = |&row: &usize| is_right(right, row) == Some(true) && is_right(wrong, row) == Some(false);
            Vec::from_iter((0..turns.len()).filter(is_so).map(|row| turns[row].id.clone()))
        };
        let changes = |&[a, b]: &[usize; 2]| Changes {
            a: names[a].clone(),
            b: names[b].clone(),
            fixed: only_right_in(b, a),
            broken: only_right_in(a, b),
        };
        Self {
            signature,
            systems: systems.iter().map(system).collect(),
            comparisons: ledgers.iter().flat_map(|(measure, ledger)| measure.comparisons(ledger, &names)).collect(),
            changes: pairs.iter().map(changes).collect(),
            gate: None,
        }
    }
}
