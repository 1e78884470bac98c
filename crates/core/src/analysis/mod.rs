//! What an alignment says beyond its counts: kinds, weights, terms, dialect, confidence, patterns.

pub(crate) mod confidence;
pub(crate) mod confusions;
pub(crate) mod dialect;
mod disfluency;
pub(crate) mod each_term;
pub(crate) mod findings;
mod inflection;
mod kinds;
mod likeness;
mod lists;
pub(crate) mod meaning;
mod names;
pub(crate) mod opposites;
mod own_kinds;
mod pairing;
mod relations;
pub(crate) mod severity;
mod tally;
mod terms;
pub(crate) mod unchecked;

use std::sync::Mutex;

use serde::{Deserialize, Deserializer, Serialize};

use crate::compare::{Aligned, Comparer};
use crate::error::RowError;
use crate::summary::Unchecked;
use crate::text::{Marks, Tokenizer, Tokens};
use crate::{
    Counts, ErrorKind, Hypothesis, Kind, Normalizer, Op, Row, Settings, Unit, UnknownPair, Weights, is_default,
};
use confidence::RowConfidence;
use confusions::Confusions;
use dialect::Lexicon;
use findings::{Savings, Signals};
use likeness::Likeness;
use meaning::Meaning;
use names::NameList;
use own_kinds::OwnKinds;
use relations::Relations;
use severity::Letters;
pub(crate) use tally::Tally;
use terms::TermLists;
use unchecked::UncheckedSet;

/// What was found in one system's hypothesis of one row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Found {
    pub tally: Tally,
    #[serde(default, skip_serializing_if = "is_default")]
    pub signals: Signals,
    #[serde(default, skip_serializing_if = "is_default")]
    pub savings: Savings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub confidence: RowConfidence,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unknown_pairs: Vec<UnknownPair>,
    /// By line of the reference, where a row of several speakers is sliced by speaker.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lines: Vec<Tally>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub thickest: Vec<crate::run::places::Thickest>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stretches: crate::Stretches,
    #[serde(default, skip_serializing_if = "is_default")]
    pub term_uses: Vec<each_term::TermUse>,
    /// Whether the reference's names could be found at all.
    pub shows_names: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unchecked: UncheckedSet,
}

/// Analyses rows of one language. Its lists are held as the ids of one tokenizer.
pub(crate) struct Analyser<'a> {
    settings: &'a Settings,
    weights: Weights,
    own: OwnKinds,
    names: NameList,
    /// `None` where the units are not words.
    relations: Option<Relations>,
    unchecked: UncheckedSet,
    letters: Letters,
    meaning: Option<Meaning<'a>>,
    terms: TermLists,
    lexicon: Lexicon,
    likeness: Likeness,
    /// The kind of each error of the last alignment, in order.
    pub kinds: Vec<ErrorKind>,
    /// The weight of each, and whether it is critical.
    weights_of_errors: Vec<(u64, bool)>,
    pub confusions: confusions::Pending<'a>,
}

impl<'a> Analyser<'a> {
    pub(crate) fn new(settings: &'a Settings, tokenizer: &mut Tokenizer, confusions: &'a Mutex<Confusions>) -> Self {
        let rules = tokenizer.rules();
        let by_word = !matches!(rules.unit, Unit::Char | Unit::Grapheme);
        let relations = by_word.then(|| Relations::new(rules));
        Self {
            settings,
            weights: settings.all_weights(),
            names: NameList::new(&rules.language, by_word),
            unchecked: UncheckedSet::of_language(rules, relations.as_ref().is_some_and(Relations::knows_opposites)),
            relations,
            letters: Letters::default(),
            meaning: settings.meaning.as_deref().map(|model| Meaning::new(model, by_word)),
            own: OwnKinds::new(&settings.text.word_kinds, tokenizer),
            terms: TermLists::new(&settings.terms, tokenizer),
            lexicon: Lexicon::new(&settings.lexicon, tokenizer),
            likeness: Likeness::default(),
            kinds: Vec::new(),
            weights_of_errors: Vec::new(),
            confusions: confusions::Pending::new(confusions),
        }
    }

    /// The words that it must know again by their ids, besides those that it gave the tokenizer.
    pub(crate) fn listed_words(&self) -> impl Iterator<Item = &str> {
        self.names.listed_words().chain(self.relations.iter().flat_map(Relations::listed_words))
    }

    pub(crate) fn start_row(&mut self, row: &Row, tokenizer: &mut Tokenizer) {
        self.meaning.iter_mut().for_each(Meaning::start_row);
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
        let (tokenizer, aligned, runs) = comparer.parts();
        let rules = tokenizer.rules();
        let vocabulary = tokenizer.vocabulary();
        let Hypothesis { missing, transcript: hypothesis } = &row.hypotheses[system];
        let tally = &mut found.tally;

        // Only `standard` marks every number, and not those that a replacement brings in.
        let marks_numbers = rules.settings.normalizer == Normalizer::Standard && rules.settings.replacements.is_empty();
        let may_have_numbers =
            !marks_numbers || (aligned.reference.marks | aligned.hypothesis.marks).contains(Marks::NUMERIC);
        let cased = names::capitals_tell(&aligned.reference, &rules.language);
        names::mark_reference(
            &mut aligned.reference,
            &row.reference,
            names::Shows { capitals: cased, numbers: may_have_numbers },
            &mut self.names,
            &rules.language,
            vocabulary,
        );
        names::mark_months(&mut aligned.hypothesis, &rules.language, vocabulary);
        if may_have_numbers {
            self.names.mark_pronouns(&mut aligned.hypothesis, vocabulary);
        }
        if !self.terms.is_empty() {
            self.terms.mark(&mut aligned.reference);
            self.terms.mark(&mut aligned.hypothesis);
        }
        self.own.mark([&aligned.reference, &aligned.hypothesis]);
        let tells_names = cased
            || aligned.reference.ids.is_empty()
            || !self.terms.is_empty()
            || row.reference.words.iter().any(|word| word.kind.is_some());
        found.shows_names = tells_names || self.names.has_names;
        found.unchecked = self.unchecked.with(Unchecked::UnlistedNames, !tells_names && self.names.has_names);

        pairing::pair_up(aligned, runs, &self.lexicon, &mut self.likeness, vocabulary);
        self.kinds.clear();
        self.weights_of_errors.clear();
        let mut classifier = kinds::Classifier {
            aligned,
            rules,
            vocabulary,
            weights: &self.weights,
            made_critical: &self.settings.critical,
            own: &self.own,
            names: &mut self.names,
            relations: self.relations.as_mut(),
            replaced: &mut self.letters.replaced,
        };
        classifier.classify(runs, tally, &mut self.kinds, &mut self.weights_of_errors);
        tally.severity.set_letters(self.letters.changed(aligned, runs, vocabulary));
        if let Some(meaning) = &mut self.meaning {
            tally.severity.set_meaning(meaning.points(aligned, vocabulary));
        }
        if !self.terms.is_empty() {
            tally.terms = self.terms.count(aligned);
        }
        found.term_uses.clear();
        if !self.terms.is_empty() || self.own.spans.iter().any(|spans| !spans.is_empty()) {
            let terms = [(0, &aligned.reference), (1, &aligned.hypothesis)].map(|(side, tokens)| {
                let mut terms = [self.terms.find(&tokens.ids), self.own.spans[side].clone()].concat();
                terms.sort_unstable_by_key(|term| (term.start, term.end));
                terms.dedup();
                terms
            });
            found.term_uses = each_term::uses(aligned, terms, vocabulary, rules.unit);
        }
        found.unknown_pairs.clear();
        if !self.settings.lexicon.is_empty() {
            let mut examiner = dialect::Examiner { lexicon: &self.lexicon, likeness: &mut self.likeness, vocabulary };
            tally.dialect = examiner.examine(aligned, &row.id, &mut found.unknown_pairs)?;
        }
        found.confidence.read(aligned, (!missing).then_some(hypothesis));
        if !missing {
            self.confusions.add(system, aligned, runs, &self.kinds, vocabulary);
        }
        Ok(())
    }

    /// The tally of the last alignment, `whole`, shared among `lines` lines. `line_of_step` says which gets each step.
    pub(crate) fn by_line(&self, aligned: &Aligned, whole: &Tally, line_of_step: &[usize], lines: usize) -> Vec<Tally> {
        let mut tallies = vec![Tally::of_row(Counts::default()); lines];
        let mut errors = self.kinds.iter().zip(&self.weights_of_errors);
        let looks_for_reversals = whole.each_kind().any(|(kind, _, units)| kind == Kind::Reversal && units > 0);
        for (step, &line) in aligned.steps().zip(line_of_step) {
            let tally = &mut tallies[line];
            tally.counts += Counts::of(&[step.op]);
            if let Some(at) = step.reference() {
                tally.add_units(self.own.in_reference(at).unwrap_or(aligned.reference.places[at].kind.into()), 1);
                tally.add_units(Kind::Reversal.into(), looks_for_reversals.into());
            }
            if let Some((&kind, &(weight, is_critical))) = (step.op != Op::Hit).then(|| errors.next()).flatten() {
                tally.add_error(kind, weight, is_critical);
            }
        }
        tallies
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

/// Reads counts that an earlier release stored fewer of.
fn padded<'de, D: Deserializer<'de>, const N: usize>(deserializer: D) -> Result<[u64; N], D::Error> {
    let mut counts = Vec::<u64>::deserialize(deserializer)?;
    counts.resize(N.max(counts.len()), 0);
    counts.try_into().map_err(|counts: Vec<u64>| serde::de::Error::invalid_length(counts.len(), &"fewer counts"))
}
