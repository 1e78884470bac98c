//! What an alignment says beyond its counts: kinds, weights, terms, dialect, confidence, patterns.

pub(crate) mod confidence;
pub(crate) mod confusions;
pub(crate) mod dialect;
pub(crate) mod findings;
mod kinds;
mod likeness;
mod names;
mod pairing;
mod tally;
mod terms;

use serde::{Deserialize, Serialize};

use crate::compare::Comparer;
use crate::error::RowError;
use crate::text::{Tokenizer, Tokens};
use crate::{Hypothesis, Kind, Op, Row, Settings, UnknownPair, is_default};
use confidence::RowConfidence;
use dialect::Lexicon;
use findings::Signals;
use likeness::Likeness;
pub(crate) use tally::Tally;
use terms::TermLists;

/// What was found in one system's hypothesis of one row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Found {
    pub tally: Tally,
    #[serde(default, skip_serializing_if = "is_default")]
    pub signals: Signals,
    #[serde(default, skip_serializing_if = "is_default")]
    pub confidence: RowConfidence,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unknown_pairs: Vec<UnknownPair>,
    /// Whether the reference could show names at all.
    pub shows_names: bool,
}

/// Analyses rows of one language. Its lists are held as the ids of one tokenizer.
pub(crate) struct Analyser<'a> {
    settings: &'a Settings,
    terms: TermLists,
    lexicon: Lexicon,
    likeness: Likeness,
    /// The kind of each error of the last alignment, in order.
    pub kinds: Vec<Kind>,
    pub confusions: confusions::ByIds,
}

impl<'a> Analyser<'a> {
    pub(crate) fn new(settings: &'a Settings, tokenizer: &mut Tokenizer) -> Self {
        Self {
            settings,
            terms: TermLists::new(&settings.terms, tokenizer),
            lexicon: Lexicon::new(&settings.lexicon, tokenizer),
            likeness: Likeness::default(),
            kinds: Vec::new(),
            confusions: confusions::ByIds::default(),
        }
    }

    pub(crate) fn start_row(&mut self, row: &Row, tokenizer: &mut Tokenizer) {
        self.terms.start_row(&row.facts.terms, tokenizer);
    }

    /// Reads the alignment that `comparer` holds, and settles which of its words pair up.
    pub(crate) fn analyse(
        &mut self,
        row: &Row,
        system: usize,
        comparer: &mut Comparer<'_>,
        found: &mut Found,
    ) -> Result<(), RowError> {
        let Comparer { tokenizer, aligned, .. } = comparer;
        let rules = tokenizer.rules();
        let vocabulary = tokenizer.vocabulary();
        let Hypothesis { missing, transcript: hypothesis } = &row.hypotheses[system];
        let tally = &mut found.tally;

        let cased = names::capitals_tell(&aligned.reference, &rules.language);
        // A hypothesis's capitals count only beside a cased reference, or cased systems would pay more.
        let hypothesis_cased = cased && names::capitals_tell(&aligned.hypothesis, &rules.language);
        names::mark(&mut aligned.reference, &row.reference, cased, &rules.language, vocabulary);
        if !missing {
            names::mark(&mut aligned.hypothesis, hypothesis, hypothesis_cased, &rules.language, vocabulary);
        }
        self.terms.mark(&mut aligned.reference);
        self.terms.mark(&mut aligned.hypothesis);
        found.shows_names = cased
            || aligned.reference.ids.is_empty()
            || !self.terms.is_empty()
            || row.reference.words.iter().any(|word| word.kind.is_some());

        pairing::pair_up(aligned, &self.lexicon, &mut self.likeness, vocabulary);
        self.kinds.clear();
        let mut judge =
            kinds::Judge { aligned, rules, vocabulary, weights: &self.settings.weights, likeness: &mut self.likeness };
        judge.classify(tally, &mut self.kinds);
        if !self.terms.is_empty() {
            tally.terms = self.terms.count(aligned);
        }
        found.unknown_pairs.clear();
        if !self.settings.lexicon.is_empty() {
            let mut examiner = dialect::Examiner { lexicon: &self.lexicon, likeness: &mut self.likeness, vocabulary };
            tally.dialect = examiner.examine(aligned, &row.id, &mut found.unknown_pairs)?;
        }
        found.confidence.read(aligned, (!missing).then_some(hypothesis));
        found.signals = Signals::default();
        if !missing {
            found.signals = Signals::of(aligned, &tally.counts);
            self.confusions.add(system, aligned);
        }
        Ok(())
    }
}

/// The step that passes each token of one side; `other` is the step that passes none of it.
fn steps_of_tokens(ops: &[Op], other: Op) -> Vec<usize> {
    (0..ops.len()).filter(|&step| ops[step] != other).collect()
}

fn phrase_ids(tokenizer: &mut Tokenizer, phrase: &str) -> Vec<u32> {
    let mut tokens = Tokens::default();
    tokenizer.units(phrase, &mut tokens);
    tokens.ids
}
