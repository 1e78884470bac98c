//! The parts of a system that a lock of labels can hold, so that neither is tuned on them afterwards.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SystemSettings {
    /// A digest of its content.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grammar: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reject_below: Option<f64>,
}

impl SystemSettings {
    /// With `frozen` in place of what is not given.
    pub(super) fn or(self, frozen: &Self) -> Self {
        Self {
            grammar: self.grammar.or(frozen.grammar.clone()),
            reject_below: self.reject_below.or(frozen.reject_below),
        }
    }

    /// A line for each frozen setting that `now` differs in.
    pub(super) fn changes(&self, now: &Self) -> Vec<String> {
        let grammar = match (&self.grammar, &now.grammar) {
            (Some(_), None) => Some("a grammar was frozen, and none is given".into()),
            (Some(frozen), Some(now)) if frozen != now => Some("the grammar is not the one that was frozen".into()),
            _ => None,
        };
        let thresholds = self.reject_below.zip(now.reject_below).filter(|(frozen, now)| frozen != now);
        let threshold = thresholds.map(|(frozen, now)| format!("the threshold was {frozen}, and is now {now}"));
        grammar.into_iter().chain(threshold).collect()
    }

    /// The success rule with these after it, as the lock's digest takes them.
    pub(super) fn after(&self, rule: &str) -> String {
        let grammar = self.grammar.as_ref().map(|digest| format!("|grammar:{digest}")).unwrap_or_default();
        let threshold = self.reject_below.map(|threshold| format!("|reject-below:{threshold}")).unwrap_or_default();
        format!("{rule}{grammar}{threshold}")
    }

    /// The flags with which to freeze these again.
    pub(super) fn flags(&self) -> String {
        let grammar = self.grammar.as_ref().map(|_| " --grammar FILE").unwrap_or_default();
        format!("{grammar}{}", self.reject_below.map(|it| format!(" --reject-below {it}")).unwrap_or_default())
    }
}
