//! The textbook edit matrix: the oracle that the bit-parallel kernels are tested against.

use crate::{Middle, Op};

/// The same steps as [`crate::Aligner::align`], in quadratic time and memory.
pub fn align(reference: &[u32], hypothesis: &[u32]) -> Vec<Op> {
    let Middle { prefix, suffix, reference, hypothesis } = Middle::of(reference, hypothesis);
    let mut cost = vec![vec![0; hypothesis.len() + 1]; reference.len() + 1];
    for i in 0..=reference.len() {
        for j in 0..=hypothesis.len() {
            cost[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let diagonal = cost[i - 1][j - 1] + usize::from(reference[i - 1] != hypothesis[j - 1]);
                diagonal.min(cost[i - 1][j] + 1).min(cost[i][j - 1] + 1)
            };
        }
    }

    let mut ops = vec![Op::Hit; suffix];
    let mut i = reference.len();
    let mut j = hypothesis.len();
    while i > 0 || j > 0 {
        let op = if i > 0 && cost[i][j] == cost[i - 1][j] + 1 {
            Op::Delete
        } else if i > 0 && j > 0 && cost[i][j] == cost[i - 1][j - 1] + 1 {
            Op::Substitute
        } else if j > 0 && cost[i][j] == cost[i][j - 1] + 1 {
            Op::Insert
        } else {
            Op::Hit
        };
        i -= usize::from(op != Op::Insert);
        j -= usize::from(op != Op::Delete);
        ops.push(op);
    }
    ops.resize(ops.len() + prefix, Op::Hit);
    ops.reverse();
    ops
}
