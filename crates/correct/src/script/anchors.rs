//! Finds where in the script some words were read, from the pairs of words that both have.

use foldhash::HashMap;

/// The most positions that are tried for one pair: those nearest to where the speaker was.
const MAX_POSITIONS: usize = 12;
/// Words of either side that may lie between two anchors of one passage.
pub(super) const MAX_GAP: usize = 12;
/// How many earlier anchors each one may follow on.
const LOOK_BACK: usize = 300;
/// What a passage has to earn: about five words of an ordinary sentence, or three rare ones.
const JUMP: f32 = 16.0;
/// The same where it begins a little further on, as after a skipped sentence.
const SKIP: (usize, f32) = (60, 11.0);
/// Each anchor earns this much of its word's rarity, less a share that every word has.
const COMMONPLACE: f32 = 0.5;

/// A recognised word and a word of the script that are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Anchor {
    pub hypothesis: usize,
    pub script: usize,
}

/// Where each pair of neighbouring words starts.
pub(super) struct Pairs(HashMap<[u32; 2], Vec<usize>>);

impl Pairs {
    pub fn new(script: &[u32]) -> Self {
        let mut positions = HashMap::<_, Vec<_>>::default();
        script.windows(2).enumerate().for_each(|(at, pair)| positions.entry([pair[0], pair[1]]).or_default().push(at));
        Self(positions)
    }

    /// In order. `expected` is where the first word would be if the speaker read on.
    pub fn anchors(&self, hypothesis: &[Option<u32>], script: &[u32], expected: usize) -> Vec<Anchor> {
        let mut anchors = Vec::new();
        for (at, pair) in hypothesis.windows(2).enumerate() {
            let Some(positions) = pair[0].zip(pair[1]).and_then(|pair| self.0.get(&<[u32; 2]>::from(pair))) else {
                continue;
            };
            let ahead = positions.partition_point(|&position| position < expected);
            let from = ahead.saturating_sub(MAX_POSITIONS / 4).min(positions.len().saturating_sub(MAX_POSITIONS));
            for &position in positions[from..].iter().take(MAX_POSITIONS) {
                // The run goes on over pairs that are too frequent to have been tried here.
                let same = |(word, id): &(&Option<u32>, &u32)| **word == Some(**id);
                let back =
                    hypothesis[..at].iter().rev().zip(script[..position].iter().rev()).take(2).take_while(same).count();
                let on = hypothesis[at..].iter().zip(&script[position..]).take(4).take_while(same).count();
                anchors.extend(
                    (0..back + on).map(|step| Anchor { hypothesis: at - back + step, script: position - back + step }),
                );
            }
        }
        anchors.sort_unstable();
        anchors.dedup();
        anchors
    }
}

/// What it costs to go on from recognised word and script word `from` to `to`, unless that starts a new passage.
fn gap_cost(from: Anchor, to: Anchor) -> Option<f32> {
    let hypothesis = to.hypothesis.checked_sub(from.hypothesis)?;
    let script = to.script.checked_sub(from.script)?;
    (hypothesis.max(script) <= MAX_GAP).then(|| {
        let opening = if hypothesis + script > 0 { 1.0 } else { 0.0 };
        opening + 0.3 * hypothesis.min(script) as f32 + 0.8 * hypothesis.abs_diff(script) as f32
    })
}

impl Anchor {
    pub fn next(self) -> Self {
        Self { hypothesis: self.hypothesis + 1, script: self.script + 1 }
    }

    /// Whether the two can be in one passage.
    pub fn leads_to(self, other: Self) -> bool {
        gap_cost(self, other).is_some()
    }
}

/// The anchors of the likeliest reading, which may have several passages or none.
/// `start` is the first recognised word that follows no earlier anchor, with the script's next word.
pub(super) fn best_chain(anchors: &[Anchor], start: Anchor, rarity: impl Fn(usize) -> f32) -> Vec<Anchor> {
    let leap = |from: Anchor, to: Anchor| {
        gap_cost(from, to).map_or_else(
            || match to.script.checked_sub(from.script) {
                // The speaker improvised, and now reads on.
                Some(0..=2) => SKIP.1 / 2.0,
                Some(skipped) if skipped <= SKIP.0 => SKIP.1,
                _ => JUMP,
            },
            |cost| cost.min(SKIP.1),
        )
    };
    let mut links: Vec<(f32, Option<usize>)> = Vec::with_capacity(anchors.len());
    // The best chain that ends before the current word, from which a jump may start.
    let mut best = (0.0, None);
    let mut seen = 0;
    for &anchor in anchors {
        while anchors[seen].hypothesis < anchor.hypothesis {
            best = if links[seen].0 > best.0 { (links[seen].0, Some(seen)) } else { best };
            seen += 1;
        }
        let onward = (seen.saturating_sub(LOOK_BACK)..seen)
            .map(|before| (links[before].0 - leap(anchors[before].next(), anchor), Some(before)));
        let ways = onward.chain([(best.0 - JUMP, best.1)]);
        let way = ways.fold((-leap(start, anchor), None), |best, way| if way.0 > best.0 { way } else { best });
        links.push((way.0 + rarity(anchor.hypothesis) - COMMONPLACE, way.1));
    }
    let last =
        (0..links.len()).rev().filter(|&at| links[at].0 > 0.0).max_by(|&a, &b| links[a].0.total_cmp(&links[b].0));
    let mut chain = Vec::from_iter(std::iter::successors(last, |&at| links[at].1).map(|at| anchors[at]));
    chain.reverse();
    chain
}
