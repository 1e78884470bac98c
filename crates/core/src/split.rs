//! The result of splitting a set. Its serialised form is the `--json` document, so keys only ever get added.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Split {
    pub schema: u32,
    pub rows: u64,
    pub seed: u64,
    pub shared_prompts: bool,
    pub weight_exponent: f64,
    /// Train, dev and test.
    pub sets: Vec<SplitSet>,
    /// The columns of `--balance`, and each of their values.
    pub balance: Vec<String>,
    pub groups: Vec<BalancedGroup>,
    /// The rows that are in no set, by reason.
    pub dropped: BTreeMap<&'static str, u64>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SplitSet {
    pub name: &'static str,
    pub path: String,
    pub rows: u64,
    pub speakers: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct BalancedGroup {
    pub value: String,
    /// Its rows in each set.
    pub train: u64,
    pub dev: u64,
    pub test: u64,
    /// Of each of its train rows.
    pub weight: Option<f64>,
}
