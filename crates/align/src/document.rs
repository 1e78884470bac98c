//! Long sequences, exactly, without the whole matrix.
//!
//! A narrow pass follows the cheapest cells and gives an upper bound on the distance; a [`Floor`]
//! gives a lower one on the rest of the way from any row. An exact pass then keeps only the cells
//! that can still meet the upper bound, and saves a few of the rows it crosses.
//! The way back repeats the exact pass between saved rows, where both ends of the path
//! are known and the band is thin. Cells left out can only look dearer than they are, so the path
//! is the one that the full matrix gives, ties included.

use crate::Op;
use crate::floor::{Floor, Stretch};
use crate::strip::{RISE, STRIP_ROWS, Slope, Strip, change, slopes};

/// Rows saved per pass. It caps memory at about this many bytes per hypothesis token.
const SAVED_ROWS: usize = 64;
const FIRST_REACH: usize = 96;

/// A stretch of one matrix row: the cost at its first and last column, and the slopes between.
#[derive(Clone, Default)]
struct Edge {
    first: usize,
    first_cost: usize,
    last_cost: usize,
    slopes: Vec<Slope>,
}

/// Where the path must end, and the most it may cost.
#[derive(Clone, Copy)]
struct Goal {
    column: usize,
    bound: usize,
}

impl Edge {
    fn last(&self) -> usize {
        self.first + self.slopes.len()
    }

    fn cost_at(&self, column: usize) -> usize {
        let known = (column - self.first).min(self.slopes.len());
        let beyond = column - self.first - known;
        self.first_cost.wrapping_add_signed(total_change(&self.slopes[..known])) + beyond
    }

    /// Cuts the stretch at `column`, or extends it there by insertions.
    fn end_at(&mut self, column: usize) {
        self.last_cost = match self.slopes.get(column - self.first..) {
            Some(cut) => self.last_cost.wrapping_add_signed(-total_change(cut)),
            None => self.last_cost + column - self.last(),
        };
        self.slopes.resize(column - self.first, RISE);
    }

    fn start_at(&mut self, column: usize) {
        self.first_cost = self.cost_at(column);
        self.slopes.drain(..column - self.first);
        self.first = column;
    }

    /// Drops the cells at both ends from which `goal`, at the foot of `ahead`, is out of reach.
    fn narrow(&mut self, ahead: Stretch<'_>, goal: Goal) {
        let rows = ahead.rows.len();
        let least = ahead.least_errors();
        let hopeless = |column: usize, cost: usize| cost + rows.abs_diff(goal.column - column).max(least) > goal.bound;
        if self.last() > goal.column {
            self.end_at(goal.column);
        }
        while hopeless(self.last(), self.last_cost) && !self.slopes.is_empty() {
            self.end_at(self.last() - 1);
        }
        let mut column = self.first;
        let mut cost = self.first_cost;
        while hopeless(column, cost) && column < self.last() {
            cost = cost.wrapping_add_signed(change(self.slopes[column - self.first]));
            column += 1;
        }
        self.start_at(column);
    }

    fn cheapest_column(&self) -> usize {
        let mut cost = 0;
        let mut best = (0, self.first);
        for (at, &slope) in self.slopes.iter().enumerate() {
            cost += change(slope);
            if cost <= best.0 {
                best = (cost, self.first + at + 1);
            }
        }
        best.1
    }

    /// Moves down across one full strip, as far right as `last`.
    fn descend(&mut self, strip: &mut Strip, rows: &[u32], hypothesis: &[u32], last: usize) {
        self.end_at(last);
        strip.descend(rows, &hypothesis[self.first..last], &mut self.slopes);
        self.first_cost += rows.len();
        self.last_cost = self.first_cost.wrapping_add_signed(total_change(&self.slopes));
    }

    /// Moves down across the first strip of `ahead`, over just the cells that can meet `goal` at its foot.
    fn descend_toward(&mut self, strip: &mut Strip, ahead: Stretch<'_>, hypothesis: &[u32], goal: Goal) {
        self.narrow(ahead, goal);
        // Each step right of the diagonal costs an insertion now, and a deletion later unless errors are due anyway.
        let there_and_back = (goal.bound + goal.column).saturating_sub(self.last_cost + ahead.rows.len() + self.last());
        let one_way = goal.bound.saturating_sub(self.last_cost + ahead.from(STRIP_ROWS).least_errors());
        let last = (self.last() + STRIP_ROWS + one_way.min(there_and_back / 2)).min(goal.column);
        self.descend(strip, &ahead.rows[..STRIP_ROWS], hypothesis, last);
    }

    /// The cost in the bottom right corner, across the last and perhaps shorter strip.
    fn finish(&self, strip: &mut Strip, rows: &[u32], hypothesis: &[u32]) -> usize {
        let drop = strip.drop_at_end(rows, &hypothesis[self.first..], slopes(&self.slopes));
        self.cost_at(hypothesis.len()).wrapping_add_signed(drop)
    }
}

fn total_change(slopes: &[Slope]) -> isize {
    // Short sums in narrow lanes vectorise well.
    let sum = |chunk: &[Slope]| chunk.iter().map(|&s| i16::from(s & RISE) - i16::from(s >> 1)).sum::<i16>();
    slopes.chunks(1 << 14).map(|chunk| isize::from(sum(chunk))).sum()
}

/// The cost of a real, though perhaps not the best, alignment.
fn upper_bound(strip: &mut Strip, reference: &[u32], hypothesis: &[u32], least: usize) -> usize {
    let (strips, rest) = reference.as_chunks::<STRIP_ROWS>();
    let mut bound = reference.len().max(hypothesis.len());
    let mut reach = FIRST_REACH;
    loop {
        let mut edge = Edge::default();
        for rows in strips {
            let centre = edge.cheapest_column();
            edge.start_at(centre.saturating_sub(reach).max(edge.first));
            edge.descend(strip, rows, hypothesis, (centre + STRIP_ROWS + reach).min(hypothesis.len()));
        }
        bound = bound.min(edge.finish(strip, rest, hypothesis));
        // A skipped passage throws a narrow pass off the path. Widen it for as long as that is
        // cheap beside the exact pass, whose width is about the gap between the bounds.
        reach *= 8;
        if reach * 16 > bound - least {
            return bound;
        }
    }
}

fn goal_of(strip: &mut Strip, whole: Stretch<'_>, hypothesis: &[u32]) -> Goal {
    Goal { column: hypothesis.len(), bound: upper_bound(strip, whole.rows, hypothesis, whole.least_errors()) }
}

pub(crate) fn distance(strip: &mut Strip, reference: &[u32], hypothesis: &[u32]) -> usize {
    let floor = Floor::new(reference, hypothesis);
    let mut ahead = floor.whole(reference);
    let goal = goal_of(strip, ahead, hypothesis);
    let mut edge = Edge::default();
    while ahead.rows.len() >= STRIP_ROWS {
        edge.descend_toward(strip, ahead, hypothesis, goal);
        ahead = ahead.from(STRIP_ROWS);
    }
    edge.finish(strip, ahead.rows, hypothesis)
}

/// Pushes the steps last first, and returns the column at which the path leaves the top row.
pub(crate) fn trace(strip: &mut Strip, reference: &[u32], hypothesis: &[u32], ops: &mut Vec<Op>) -> usize {
    let floor = Floor::new(reference, hypothesis);
    let whole = floor.whole(reference);
    let goal = goal_of(strip, whole, hypothesis);
    trace_from(strip, Edge::default(), whole, hypothesis, goal, ops).column
}

/// Traces across `stretch` from `goal` up to `top`, and returns the cell of `top` that it reaches.
fn trace_from(
    strip: &mut Strip,
    mut top: Edge,
    stretch: Stretch<'_>,
    hypothesis: &[u32],
    mut goal: Goal,
    ops: &mut Vec<Op>,
) -> Goal {
    let rows = stretch.rows;
    top.narrow(stretch, goal);
    if rows.len() <= STRIP_ROWS {
        let columns = &hypothesis[top.first..goal.column];
        let column = top.first + strip.trace(rows, columns, slopes(&top.slopes), |op| ops.push(op)).0;
        return Goal { column, bound: top.cost_at(column) };
    }

    let block_rows = rows.len().div_ceil(STRIP_ROWS * SAVED_ROWS) * STRIP_ROWS;
    let last_block = (rows.len() - 1) / block_rows * block_rows;
    let mut saved = Vec::new();
    for done in (0..last_block).step_by(STRIP_ROWS) {
        if done % block_rows == 0 {
            saved.push(top.clone());
        }
        top.descend_toward(strip, stretch.from(done), hypothesis, goal);
    }
    saved.push(top);
    for (block, edge) in saved.into_iter().enumerate().rev() {
        goal = trace_from(strip, edge, stretch.from(block * block_rows).at_most(block_rows), hypothesis, goal, ops);
    }
    goal
}
