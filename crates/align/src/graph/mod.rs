//! Alignment where a side has more than one right reading, or errors have unequal costs.
//!
//! Readings are paths through a graph and are never listed. Ties go as in sclite: the walk back
//! prefers a hit or substitution, then an insertion, then a deletion, and the first alternative.

mod banded;
mod full;
mod walk;

use crate::Op;

/// What an arc asks of the other side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An ordinary token.
    Token,
    /// A token that may go unmatched, and is then a hit.
    Optional,
    /// A reference token that can only be passed as a hit.
    Exact,
    /// No token: an alternative that is silence.
    Silence,
}

#[derive(Clone, Copy, Debug)]
struct Arc {
    token: u32,
    role: Role,
    /// The range of [`Graph::before`] that lists the arcs leading to this one.
    before: (u32, u32),
}

/// The arcs on which the readings so far end, in order of preference.
pub type Ends = Vec<u32>;

/// Tokens as arcs, each numbered after those that lead to it. Arc 0 is the start and has no token.
///
/// To add alternatives, note [`Graph::ends`], and for each one [`Graph::continue_from`] there and
/// push its tokens. Then continue from all their ends together.
#[derive(Clone, Debug)]
pub struct Graph {
    arcs: Vec<Arc>,
    before: Vec<u32>,
    ends: Ends,
}

impl Default for Graph {
    fn default() -> Self {
        let start = Arc { token: 0, role: Role::Silence, before: (0, 0) };
        Self { arcs: vec![start], before: Vec::new(), ends: vec![0] }
    }
}

impl Graph {
    /// A graph with the one reading `tokens`.
    pub fn chain(tokens: &[u32]) -> Self {
        let mut graph = Self::default();
        tokens.iter().for_each(|&token| graph.push(token, Role::Token));
        graph
    }

    /// Appends an arc. Steps name arcs by the order of these calls, from 0.
    pub fn push(&mut self, token: u32, role: Role) {
        let first = self.before.len() as u32;
        self.before.append(&mut self.ends);
        self.ends.push(self.arcs.len() as u32);
        self.arcs.push(Arc { token, role, before: (first, self.before.len() as u32) });
    }

    /// Where the readings end now.
    pub fn ends(&self) -> &Ends {
        &self.ends
    }

    /// Makes the next arc follow `ends`, which must not be empty.
    pub fn continue_from(&mut self, ends: &[u32]) {
        self.ends = ends.to_vec();
    }

    fn before(&self, arc: usize) -> &[u32] {
        let (first, end) = self.arcs[arc].before;
        &self.before[first as usize..end as usize]
    }

    fn is_plain_chain(&self) -> bool {
        let follows = |arc: usize| self.arcs[arc].role == Role::Token && self.before(arc) == [arc as u32 - 1];
        (1..self.arcs.len()).all(follows) && self.ends == [self.arcs.len() as u32 - 1]
    }
}

/// The price of each kind of step. They are `f32` because sclite's are, and its rounding breaks
/// some ties. Whole numbers stay exact up to [`MAX_ARCS`].
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    substitute: f32,
    gap: f32,
    optional_gap: f32,
    silence: f32,
}

const UNREACHABLE: f32 = f32::INFINITY;

/// Unlike `f32::min`, this is one instruction. No cost is ever NaN.
#[inline(always)]
fn cheaper(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

impl Costs {
    /// Every error costs the same.
    pub const UNIT: Self = Self { substitute: 1.0, gap: 1.0, optional_gap: 0.0, silence: 0.0 };
    /// sclite's 4 for a substitution, 3 for a gap, 2 for an optional word left out, and 0.001 for silence.
    pub const SCLITE: Self = Self { substitute: 4.0, gap: 3.0, optional_gap: 2.0, silence: 0.001 };

    fn skip(&self, role: Role) -> f32 {
        match role {
            Role::Token => self.gap,
            Role::Optional => self.optional_gap,
            Role::Exact => UNREACHABLE,
            Role::Silence => self.silence,
        }
    }

    fn mismatch(&self, role: Role) -> f32 {
        if matches!(role, Role::Token | Role::Optional) { self.substitute } else { UNREACHABLE }
    }
}

/// One step of a graph alignment. An optional token left unmatched is a hit with one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// What happened.
    pub op: Op,
    /// The reference arc passed, if any.
    pub reference: Option<usize>,
    /// The hypothesis arc passed, if any.
    pub hypothesis: Option<usize>,
}

/// The most arcs that the two graphs may have together.
pub const MAX_ARCS: usize = 250_000;
/// The most pairs of arcs where the hypothesis has alternatives or optional tokens.
pub const MAX_CELLS: usize = 50_000_000;

/// The graphs are past [`MAX_ARCS`] or [`MAX_CELLS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

/// Two graphs, and how to compare their tokens.
pub struct Problem<'a, Same> {
    /// The right readings. One of them must be free of [`Role::Exact`].
    pub reference: &'a Graph,
    /// What was recognised.
    pub hypothesis: &'a Graph,
    /// The price of each step.
    pub costs: Costs,
    /// Whether a reference token and a hypothesis token agree.
    pub same: Same,
}

impl<Same: Fn(u32, u32) -> bool> Problem<'_, Same> {
    /// The cheapest alignment of any two readings.
    pub fn align(&self) -> Result<Vec<Step>, TooLarge> {
        if self.reference.arcs.len() + self.hypothesis.arcs.len() > MAX_ARCS {
            Err(TooLarge)
        } else if self.hypothesis.is_plain_chain() {
            Ok(banded::align(self))
        } else {
            self.align_plainly()
        }
    }

    /// The same steps as [`Self::align`], from the full matrix.
    pub fn align_plainly(&self) -> Result<Vec<Step>, TooLarge> {
        if self.reference.arcs.len().saturating_mul(self.hypothesis.arcs.len()) > MAX_CELLS {
            return Err(TooLarge);
        }
        Ok(full::align(self))
    }

    fn pair_cost(&self, reference: Arc, hypothesis: Arc) -> f32 {
        if reference.role == Role::Silence || hypothesis.role == Role::Silence {
            UNREACHABLE
        } else if (self.same)(reference.token, hypothesis.token) {
            0.0
        } else {
            self.costs.mismatch(reference.role)
        }
    }
}
