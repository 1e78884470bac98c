//! The walk back through a filled cost matrix, shared so that both kernels break ties alike.

use super::{Problem, Role, Step};
use crate::Op;

/// `cost(r, h)` is the price of the best path that has just passed arcs `r` and `h`.
pub(super) fn back<Same: Fn(u32, u32) -> bool>(
    problem: &Problem<'_, Same>,
    mut cost: impl FnMut(usize, usize) -> f32,
) -> Vec<Step> {
    let Problem { reference, hypothesis, costs, .. } = problem;
    let mut cheapest = |rows: &[u32], columns: &[u32]| {
        let cells = rows.iter().flat_map(|&r| columns.iter().map(move |&h| (r as usize, h as usize)));
        cells.map(|(r, h)| (cost(r, h), r, h)).min_by(|one, other| one.0.total_cmp(&other.0))
    };

    let mut steps = Vec::new();
    let mut cell = cheapest(&reference.ends, &hypothesis.ends);
    while let Some((here, r, h)) = cell {
        let ref_arc = reference.arcs[r];
        let hyp_arc = hypothesis.arcs[h];
        let mut came_by = |rows: &[u32], columns: &[u32], price: f32| {
            cheapest(rows, columns).filter(|before| before.0 + price == here)
        };
        let unmatched = |role: Role, error: Op| match role {
            Role::Silence => None,
            Role::Optional => Some(Op::Hit),
            Role::Token | Role::Exact => Some(error),
        };

        let price = problem.pair_cost(ref_arc, hyp_arc);
        cell = came_by(reference.before(r), hypothesis.before(h), price);
        if cell.is_some() {
            let op = if price == 0.0 { Op::Hit } else { Op::Substitute };
            steps.push(Step { op, reference: Some(r - 1), hypothesis: Some(h - 1) });
            continue;
        }
        cell = came_by(&[r as u32], hypothesis.before(h), costs.skip(hyp_arc.role));
        if cell.is_some() {
            let op = unmatched(hyp_arc.role, Op::Insert);
            steps.extend(op.map(|op| Step { op, reference: None, hypothesis: Some(h - 1) }));
            continue;
        }
        cell = came_by(reference.before(r), &[h as u32], costs.skip(ref_arc.role));
        let op = unmatched(ref_arc.role, Op::Delete);
        steps.extend(op.map(|op| Step { op, reference: Some(r - 1), hypothesis: None }));
    }
    steps.reverse();
    steps
}
