//! Graph against graph on the full matrix. It is also the oracle for the banded kernel.

use super::{Problem, Step, UNREACHABLE, walk};

pub(super) fn align<Same: Fn(u32, u32) -> bool>(problem: &Problem<'_, Same>) -> Vec<Step> {
    let Problem { reference, hypothesis, costs, .. } = problem;
    let width = hypothesis.arcs.len();
    let mut cost = vec![UNREACHABLE; reference.arcs.len() * width];
    cost[0] = 0.0;
    for (r, &ref_arc) in reference.arcs.iter().enumerate() {
        for (h, &hyp_arc) in hypothesis.arcs.iter().enumerate() {
            let mut best = cost[r * width + h];
            let paired = problem.pair_cost(ref_arc, hyp_arc);
            for &left in hypothesis.before(h) {
                best = best.min(cost[r * width + left as usize] + costs.skip(hyp_arc.role));
            }
            for &above in reference.before(r) {
                let row = &cost[above as usize * width..];
                best = best.min(row[h] + costs.skip(ref_arc.role));
                for &left in hypothesis.before(h) {
                    best = best.min(row[left as usize] + paired);
                }
            }
            cost[r * width + h] = best;
        }
    }
    walk::back(problem, |r, h| cost[r * width + h])
}
