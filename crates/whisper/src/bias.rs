//! Biases the search toward a list of terms.
//!
//! A beam earns a bonus while it spells a term, and gives it back if it strays before the end. So a term wins only
//! where the model already finds it plausible, and other words are ranked as before. A prompt does neither.

use std::collections::BTreeMap;

use misheard_core::is_unspaced;
use misheard_speech::Error;

use crate::vocabulary::Vocabulary;

/// For each token, in natural logarithms: a term may be 4.5 times less likely than its rival at each step.
const BONUS: f32 = 1.5;

/// A tree of tokens; node 0 is the root.
pub(crate) struct Bias {
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    next: BTreeMap<u32, usize>,
    ends_term: bool,
}

/// How far into a term a beam is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    node: usize,
    earned: f32,
    /// Lost if the term is not finished.
    at_stake: f32,
}

impl Progress {
    pub fn bonus(self) -> f32 {
        self.earned + self.at_stake
    }
}

impl Default for Bias {
    fn default() -> Self {
        Self { nodes: vec![Node::default()] }
    }
}

impl Bias {
    pub fn new(terms: &[String], vocabulary: &Vocabulary) -> Result<Self, Error> {
        let Self { mut nodes } = Self::default();
        for spelling in terms.iter().flat_map(|term| spellings(term.trim())) {
            let mut node = 0;
            for token in vocabulary.encode(&spelling)? {
                let fresh = nodes.len();
                node = *nodes[node].next.entry(token).or_insert(fresh);
                nodes.resize_with(fresh.max(node + 1), Node::default);
            }
            nodes[node].ends_term = node > 0;
        }
        Ok(Self { nodes })
    }

    /// The tokens that would earn something now.
    pub fn favoured(&self, progress: Progress) -> impl Iterator<Item = u32> {
        self.nodes[progress.node].next.keys().chain(self.nodes[0].next.keys()).copied()
    }

    /// `continues_word` says that the token adds letters to the word before it.
    pub fn after(&self, progress: Progress, token: u32, continues_word: bool) -> Progress {
        let Progress { node, mut earned, mut at_stake } = progress;
        if self.nodes[node].ends_term && !continues_word {
            earned += std::mem::take(&mut at_stake);
        }
        if let Some(&node) = self.nodes[node].next.get(&token).filter(|_| node > 0) {
            return Progress { node, earned, at_stake: at_stake + BONUS };
        }
        match self.nodes[0].next.get(&token) {
            Some(&node) => Progress { node, earned, at_stake: BONUS },
            None => Progress { node: 0, earned, at_stake: 0.0 },
        }
    }
}

/// As typed, and as it would open a sentence. Scripts without spaces also have it with no space in front.
fn spellings(term: &str) -> Vec<String> {
    let capital = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let title = term.split(' ').map(capital).collect::<Vec<_>>().join(" ");
    let mut spellings = vec![format!(" {term}"), format!(" {}", capital(term)), format!(" {title}")];
    spellings.extend(term.starts_with(is_unspaced).then(|| term.to_owned()));
    spellings.dedup();
    if term.is_empty() { Vec::new() } else { spellings }
}
