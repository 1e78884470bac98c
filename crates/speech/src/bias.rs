//! Biases the search toward a list of terms.
//!
//! A beam earns a bonus while it spells a term, and gives it back if it strays before the end. So a term wins only
//! where the model already finds it plausible, and other words are ranked as before. A prompt does neither.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use misheard_core::is_unspaced;

use crate::Error;

/// Gives the model's tokens for a text, or none if it cannot write it. A word that follows another starts with a space.
type Encode<'a> = &'a dyn Fn(&str) -> Result<Vec<u32>, Error>;

/// A tree of tokens; node 0 is the root.
pub struct Bias {
    nodes: Vec<Node>,
    /// For each token, in natural logarithms.
    bonus: f32,
}

/// Keeps the bias of the last list of terms, which most utterances share.
#[derive(Default)]
pub struct BiasCache(Mutex<Option<(Vec<String>, Arc<Bias>)>>);

#[derive(Default)]
struct Node {
    next: BTreeMap<u32, usize>,
    ends_term: bool,
}

/// How far into a term a beam is.
#[derive(Clone, Copy, Default)]
pub struct TermProgress {
    node: usize,
    earned: f32,
    /// Lost if the term is not finished.
    at_stake: f32,
}

impl TermProgress {
    pub fn bonus(self) -> f32 {
        self.earned + self.at_stake
    }

    /// Whether both are as far into the same term.
    pub fn is_at(self, other: Self) -> bool {
        self.node == other.node
    }
}

impl BiasCache {
    pub fn get(&self, terms: &[String], bonus: f32, encode: Encode<'_>) -> Result<Arc<Bias>, Error> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, bias)) = last.as_ref().filter(|(known, _)| known == terms) {
            return Ok(Arc::clone(bias));
        }
        let bias = Arc::new(Bias::new(terms, bonus, encode)?);
        *last = Some((terms.to_vec(), Arc::clone(&bias)));
        Ok(bias)
    }
}

impl Bias {
    pub fn new(terms: &[String], bonus: f32, encode: Encode<'_>) -> Result<Self, Error> {
        let mut nodes = vec![Node::default()];
        for spelling in terms.iter().flat_map(|term| spellings(term.trim())) {
            let mut node = 0;
            for token in encode(&spelling)? {
                let fresh = nodes.len();
                node = *nodes[node].next.entry(token).or_insert(fresh);
                nodes.resize_with(fresh.max(node + 1), Node::default);
            }
            nodes[node].ends_term = node > 0;
        }
        Ok(Self { nodes, bonus })
    }

    /// The tokens that would earn something now.
    pub fn favoured(&self, progress: TermProgress) -> impl Iterator<Item = u32> {
        self.nodes[progress.node].next.keys().chain(self.nodes[0].next.keys()).copied()
    }

    /// What a beam has earned when the audio ends.
    pub fn final_bonus(&self, progress: TermProgress) -> f32 {
        if self.nodes[progress.node].ends_term { progress.bonus() } else { progress.earned }
    }

    /// `continues_word` says that the token adds letters to the word before it.
    pub fn after(&self, progress: TermProgress, token: u32, continues_word: bool) -> TermProgress {
        let TermProgress { node, mut earned, mut at_stake } = progress;
        if self.nodes[node].ends_term && !continues_word {
            earned += std::mem::take(&mut at_stake);
        }
        if let Some(&node) = self.nodes[node].next.get(&token).filter(|_| node > 0) {
            return TermProgress { node, earned, at_stake: at_stake + self.bonus };
        }
        match self.nodes[0].next.get(&token) {
            Some(&node) => TermProgress { node, earned, at_stake: self.bonus },
            None => TermProgress { node: 0, earned, at_stake: 0.0 },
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
