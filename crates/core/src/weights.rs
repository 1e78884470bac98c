//! What each kind of error weighs, and which kinds are critical.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{Error, ErrorKind, Kind, Settings, opposite_pair};

const CRITICAL_WEIGHT: f64 = 2.0;
const MAX_OWN_KINDS: usize = 50;

/// What one error adds to the weighted rate, where a wrong content word adds 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Weights {
    pub name: f64,
    pub number: f64,
    pub negation: f64,
    pub reversal: f64,
    pub date: f64,
    pub filler: f64,
    pub function: f64,
    pub content: f64,
    /// The most that a misspelling or an inflection adds, unless its kind is critical.
    pub near_miss: f64,
    /// Of the user's own kinds.
    #[serde(flatten)]
    pub own: BTreeMap<ErrorKind, f64>,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            name: CRITICAL_WEIGHT,
            number: CRITICAL_WEIGHT,
            negation: CRITICAL_WEIGHT,
            reversal: CRITICAL_WEIGHT,
            date: CRITICAL_WEIGHT,
            filler: 0.1,
            function: 0.5,
            content: 1.0,
            near_miss: 0.25,
            own: BTreeMap::new(),
        }
    }
}

impl Weights {
    pub fn of(&self, kind: ErrorKind) -> f64 {
        match kind.built_in() {
            Some(Kind::Name) => self.name,
            Some(Kind::Number) => self.number,
            Some(Kind::Negation) => self.negation,
            Some(Kind::Reversal) => self.reversal,
            Some(Kind::Date) => self.date,
            Some(Kind::Filler) => self.filler,
            Some(Kind::Function) => self.function,
            Some(Kind::Content) => self.content,
            None => self.own.get(&kind).copied().unwrap_or(self.content),
        }
    }

    /// The weight called `name`: a kind, or `near-miss`. A run refuses that of a kind which no word list has.
    pub fn by_name(&mut self, name: &str) -> Option<&mut f64> {
        if matches!(name, "near-miss" | "near_miss") {
            return Some(&mut self.near_miss);
        }
        let kind: ErrorKind = name.parse().ok()?;
        Some(match kind.built_in() {
            Some(Kind::Name) => &mut self.name,
            Some(Kind::Number) => &mut self.number,
            Some(Kind::Negation) => &mut self.negation,
            Some(Kind::Reversal) => &mut self.reversal,
            Some(Kind::Date) => &mut self.date,
            Some(Kind::Filler) => &mut self.filler,
            Some(Kind::Function) => &mut self.function,
            Some(Kind::Content) => &mut self.content,
            None => self.own.entry(kind).or_default(),
        })
    }

    /// For the signature. The weights that every release has come first, with no names.
    pub(crate) fn signed(&self) -> Option<String> {
        let Self { name, number, negation, reversal, date, filler, function, content, near_miss, own } = self;
        let unnamed = [name, number, negation, date, filler, function, content, near_miss].map(f64::to_string);
        let reversal = (*reversal != CRITICAL_WEIGHT).then(|| format!("reversal={reversal}"));
        let own = own.iter().map(|(kind, weight)| format!("{kind}={weight}"));
        (*self != Self::default()).then(|| Vec::from_iter(unnamed.into_iter().chain(reversal).chain(own)).join(","))
    }
}

/// The kinds that are critical in every run, and `more`.
pub(crate) fn critical_kinds(more: &[ErrorKind]) -> Vec<ErrorKind> {
    let always = Kind::VARIANTS.iter().filter(|kind| kind.is_critical()).map(|&kind| ErrorKind::from(kind));
    Vec::from_iter(BTreeSet::from_iter(always.chain(more.iter().copied())))
}

impl Settings {
    fn own_kinds(&self) -> BTreeSet<ErrorKind> {
        self.text.word_kinds.iter().map(|entry| entry.1).filter(|kind| kind.built_in().is_none()).collect()
    }

    /// The kinds that only the user has made critical, in order.
    pub(crate) fn made_critical(&self) -> Vec<ErrorKind> {
        let is_new = |kind: &ErrorKind| !kind.built_in().is_some_and(Kind::is_critical);
        Vec::from_iter(BTreeSet::from_iter(self.critical.iter().copied().filter(is_new)))
    }

    /// [`Self::weights`], with one for every kind of the user's own.
    pub(crate) fn all_weights(&self) -> Weights {
        let mut weights = self.weights.clone();
        for kind in self.own_kinds() {
            let usual = if self.critical.contains(&kind) { CRITICAL_WEIGHT } else { weights.content };
            weights.own.entry(kind).or_insert(usual);
        }
        weights
    }

    /// A misspelt kind would count nothing and seem to be safe.
    pub(crate) fn check_kinds(&self) -> Result<(), Error> {
        let own = self.own_kinds();
        if own.len() > MAX_OWN_KINDS {
            let cause = format!("the word list has {} kinds of its own, over the limit of {MAX_OWN_KINDS}", own.len());
            return Err(Error::Usage(format!("{cause}; check that its columns are not swapped")));
        }
        let mut reversals = self.text.word_kinds.iter().filter(|entry| entry.1 == Kind::Reversal);
        if let Some((entry, _)) = reversals.find(|entry| opposite_pair(&entry.0).is_none()) {
            return Err(Error::Usage(format!("the reversal {entry:?} is no pair of words; write it as left/right")));
        }
        let critical = self.critical.iter().map(|kind| (kind, "is called critical"));
        let mut named = critical.chain(self.weights.own.keys().map(|kind| (kind, "is given a weight")));
        let Some((kind, how)) = named.find(|(kind, _)| kind.built_in().is_none() && !own.contains(kind)) else {
            return Ok(());
        };
        let built_in = Kind::VARIANTS.iter().map(Kind::to_string);
        let known = Vec::from_iter(own.iter().map(ErrorKind::to_string).chain(built_in)).join(", ");
        Err(Error::Usage(format!("{kind} {how}, and is no kind: the kinds are {known}; list its words with --words")))
    }
}
