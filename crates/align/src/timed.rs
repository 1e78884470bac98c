//! Minimum-edit alignment in which two tokens can be paired only if their times overlap, as tcpWER needs.
//!
//! A pair saves the deletion and the insertion that its tokens would otherwise cost: 2 for a hit, 1 for a substitution.
//! The best alignment saves most, and only cells near a token's time can add to the saving.
//! The walk back prefers insert, delete, pair, which splits errors into S, D and I as meeteval does.

use crate::Op;

/// A byte each.
pub const MAX_CELLS: usize = 1 << 30;
/// Times that were equal as decimals only touch, whatever their rounding as floats.
const ROUNDING: f64 = 1e-9;

/// A token's id, and its time in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// Equal ids are a hit.
    pub id: u32,
    /// The earliest time of a token that it can be paired with.
    pub start: f64,
    /// The latest.
    pub end: f64,
}

/// More than [`MAX_CELLS`] pairs of tokens lie near each other in time.
#[derive(Debug)]
pub struct TooLarge;

fn saving(reference: Token, hypothesis: Token) -> u32 {
    let overlap = reference.start + ROUNDING < hypothesis.end && hypothesis.start + ROUNDING < reference.end;
    u32::from(overlap) << u32::from(reference.id == hypothesis.id)
}

/// The best saving up to a cell, and the step into it.
fn best(left: u32, above: u32, paired: u32) -> (u32, Op) {
    if left >= above.max(paired) {
        (left, Op::Insert)
    } else if above >= paired {
        (above, Op::Delete)
    } else {
        (paired, Op::Hit)
    }
}

/// The steps from `reference` to `hypothesis`. Neither need be in order of time.
pub fn align(reference: &[Token], hypothesis: &[Token]) -> Result<Vec<Op>, TooLarge> {
    let band = band(reference, hypothesis);
    let cells: usize = band.iter().map(|(first, last)| last - first).sum();
    if cells > MAX_CELLS {
        return Err(TooLarge);
    }
    let mut steps = Vec::with_capacity(cells);
    let mut row_starts = Vec::with_capacity(reference.len());
    let mut savings = vec![0];
    for (&token, &(first, last)) in reference.iter().zip(&band) {
        savings.resize(last + 1, savings[savings.len() - 1]);
        row_starts.push(steps.len());
        let mut diagonal = savings[first];
        for column in first..last {
            let above = savings[column + 1];
            let (total, step) = best(savings[column], above, diagonal + saving(token, hypothesis[column]));
            savings[column + 1] = total;
            steps.push(step);
            diagonal = above;
        }
    }
    Ok(walk_back(reference, hypothesis, |row, column| match band[row] {
        (_, last) if column >= last => Op::Insert,
        (first, _) if column < first => Op::Delete,
        (first, _) => steps[row_starts[row] + column - first],
    }))
}

/// For each reference token, a range of the hypothesis that holds all it overlaps. Neither end ever goes back.
fn band(reference: &[Token], hypothesis: &[Token]) -> Vec<(usize, usize)> {
    let latest_end = |tokens: &[Token]| running(tokens.iter().map(|token| token.end), f64::max);
    let earliest_start = |tokens: &[Token]| {
        let mut starts = running(tokens.iter().rev().map(|token| token.start), f64::min);
        starts.reverse();
        starts
    };
    let ends = latest_end(hypothesis);
    let starts = earliest_start(hypothesis);
    let range = |(start, end): (f64, f64)| {
        let first = ends.partition_point(|&other| other <= start);
        (first, starts.partition_point(|&other| other < end).max(first))
    };
    earliest_start(reference).into_iter().zip(latest_end(reference)).map(range).collect()
}

fn running(times: impl Iterator<Item = f64>, pick: fn(f64, f64) -> f64) -> Vec<f64> {
    let so_far = times.scan(f64::NAN, |so_far, time| {
        *so_far = pick(*so_far, time);
        Some(*so_far)
    });
    so_far.collect()
}

/// Between two pairs, the deletions come before the insertions.
fn walk_back(reference: &[Token], hypothesis: &[Token], step_into: impl Fn(usize, usize) -> Op) -> Vec<Op> {
    let mut ops = Vec::new();
    let mut row = reference.len();
    let mut column = hypothesis.len();
    let mut deletions = 0;
    while row > 0 && column > 0 {
        let step = step_into(row - 1, column - 1);
        row -= usize::from(step != Op::Insert);
        column -= usize::from(step != Op::Delete);
        match step {
            Op::Insert => ops.push(Op::Insert),
            Op::Delete => deletions += 1,
            Op::Hit | Op::Substitute => {
                ops.resize(ops.len() + std::mem::take(&mut deletions), Op::Delete);
                ops.push(if reference[row].id == hypothesis[column].id { Op::Hit } else { Op::Substitute });
            }
        }
    }
    ops.resize(ops.len() + column, Op::Insert);
    ops.resize(ops.len() + deletions + row, Op::Delete);
    ops.reverse();
    ops
}

/// The same steps as [`align`], from the whole matrix.
pub fn align_plainly(reference: &[Token], hypothesis: &[Token]) -> Vec<Op> {
    let mut cells = vec![vec![(0, Op::Insert); hypothesis.len() + 1]; reference.len() + 1];
    for (row, &token) in reference.iter().enumerate() {
        for (column, &other) in hypothesis.iter().enumerate() {
            let paired = cells[row][column].0 + saving(token, other);
            cells[row + 1][column + 1] = best(cells[row + 1][column].0, cells[row][column + 1].0, paired);
        }
    }
    walk_back(reference, hypothesis, |row, column| cells[row + 1][column + 1].1)
}
