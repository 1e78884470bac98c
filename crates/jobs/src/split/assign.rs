//! Deals clusters of rows to the sets, so that each set has every group, in about its share.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{DEV, TEST, TRAIN};

const MAX_PASSES: usize = 20;

/// How many rows a cluster has of each group.
pub(super) type Cluster = BTreeMap<usize, u64>;

struct Deal<'a> {
    clusters: &'a [Cluster],
    shares: [f64; 3],
    totals: Vec<u64>,
    /// By group, its rows in each set.
    rows: Vec<[u64; 3]>,
    sets: Vec<Option<usize>>,
}

impl Deal<'_> {
    /// What putting a cluster in `set` adds to the chi-square distance between the groups' rows and their shares.
    fn cost(&self, cluster: usize, set: usize) -> f64 {
        let of_group = |(&group, &added): (&usize, &u64)| {
            let wanted = self.shares[set] * self.totals[group] as f64;
            added as f64 * (2.0 * self.rows[group][set] as f64 + added as f64) / wanted
        };
        self.clusters[cluster].iter().map(of_group).sum()
    }

    fn place(&mut self, cluster: usize, set: Option<usize>) {
        let old = std::mem::replace(&mut self.sets[cluster], set);
        for (&group, &rows) in &self.clusters[cluster] {
            old.into_iter().for_each(|old| self.rows[group][old] -= rows);
            set.into_iter().for_each(|set| self.rows[group][set] += rows);
        }
    }

    /// How many groups its set would lack without this cluster.
    fn held_alone(&self, cluster: usize) -> usize {
        let Some(set) = self.sets[cluster] else { return 0 };
        self.clusters[cluster].iter().filter(|&(&group, &rows)| self.rows[group][set] == rows).count()
    }

    fn wanted_sets(&self) -> Vec<usize> {
        [TRAIN, TEST, DEV].into_iter().filter(|&set| self.shares[set] > 0.0).collect()
    }

    /// Gives each set a cluster of every group while there are any: train first, then test. The scarcest go first.
    fn cover(&mut self, order: &[usize]) {
        let mut holders = vec![Vec::new(); self.totals.len()];
        for &cluster in order {
            self.clusters[cluster].keys().for_each(|&group| holders[group].push(cluster));
        }
        let mut groups = Vec::from_iter(0..holders.len());
        groups.sort_by_key(|&group| holders[group].len());
        for set in self.wanted_sets() {
            for &group in &groups {
                let size = |cluster: &usize| self.clusters[*cluster][&group];
                let mut free = holders[group].iter().copied().filter(|&cluster| self.sets[cluster].is_none());
                let room = (self.shares[set] * self.totals[group] as f64) as u64;
                let fitting = free.clone().find(|cluster| size(cluster) <= room);
                let chosen =
                    if set == TRAIN { free.by_ref().max_by_key(size) } else { fitting.or(free.min_by_key(size)) };
                if let Some(cluster) = chosen.filter(|_| self.rows[group][set] == 0) {
                    self.place(cluster, Some(set));
                }
            }
        }
    }

    /// Moves each cluster to the set that wants it most, unless its own needs it. Returns whether any moved.
    fn improve(&mut self, order: &[usize]) -> bool {
        let sets = self.wanted_sets();
        let mut moved = false;
        for &cluster in order {
            if self.held_alone(cluster) == 0 {
                let old = self.sets[cluster];
                self.place(cluster, None);
                let choices = old.into_iter().chain(sets.iter().copied());
                let best = choices.min_by(|&one, &other| self.cost(cluster, one).total_cmp(&self.cost(cluster, other)));
                self.place(cluster, best);
                moved |= best != old;
            }
        }
        moved
    }

    /// A set that is still empty takes the cluster that train misses least, though a group may then leave train.
    fn fill_empty_sets(&mut self, order: &[usize]) {
        for set in self.wanted_sets() {
            let in_train = Vec::from_iter(order.iter().copied().filter(|&cluster| self.sets[cluster] == Some(TRAIN)));
            let is_tested = |cluster: usize| self.clusters[cluster].keys().any(|&group| self.rows[group][TEST] > 0);
            let loss = |&&cluster: &&usize| {
                (self.held_alone(cluster), is_tested(cluster), self.clusters[cluster].values().sum::<u64>())
            };
            let spared = in_train.iter().min_by_key(loss).filter(|_| in_train.len() > 1);
            if let Some(&cluster) = spared.filter(|_| !self.sets.contains(&Some(set))) {
                self.place(cluster, Some(set));
            }
        }
    }
}

/// The set of each cluster. A set stays empty only if there are too few clusters, or its share is 0.
pub(super) fn assign(
    clusters: &[Cluster],
    held_out: &[bool],
    groups: usize,
    shares: [f64; 3],
    seed: u64,
) -> Vec<usize> {
    let mut totals = vec![0; groups];
    clusters.iter().flatten().for_each(|(&group, rows)| totals[group] += rows);
    let mut deal = Deal { clusters, shares, totals, rows: vec![[0; 3]; groups], sets: vec![None; clusters.len()] };
    let (tested, mut order): (Vec<_>, Vec<_>) = (0..clusters.len()).partition(|&cluster| held_out[cluster]);
    tested.into_iter().for_each(|cluster| deal.place(cluster, Some(TEST)));
    order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    deal.cover(&order);
    for _ in 0..MAX_PASSES {
        if !deal.improve(&order) {
            break;
        }
    }
    deal.fill_empty_sets(&order);
    deal.sets.into_iter().map(|set| set.unwrap_or(TRAIN)).collect()
}
