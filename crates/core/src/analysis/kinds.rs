//! One kind and one weight for every error.

use super::lists::is_english_word;
use super::names::NameList;
use super::own_kinds::OwnKinds;
use super::relations::{Relation, Relations, plain};
use super::tally::{Tally, scaled};
use crate::compare::{Aligned, At, ErrorRun};
use crate::text::{Rules, Vocabulary};
use crate::{ErrorKind, Kind, Op, Weights};

/// The most words of one side that may be a single word of the other.
const MAX_PARTS: usize = 4;
/// A shorter prefix that stands apart is as often a slip of the tongue, so the word that it makes must be a known one.
const MIN_FREE_PREFIX_BYTES: usize = 3;

pub(super) struct Classifier<'a> {
    pub aligned: &'a Aligned,
    pub rules: &'a Rules,
    pub vocabulary: &'a Vocabulary,
    pub weights: &'a Weights,
    /// Those that only the user has made so.
    pub made_critical: &'a [ErrorKind],
    pub own: &'a OwnKinds,
    pub names: &'a mut NameList,
    /// `None` where the units are not words.
    pub relations: Option<&'a mut Relations>,
    /// Gets the position of each content word for which another was written.
    pub replaced: &'a mut Vec<usize>,
}

impl Classifier<'_> {
    pub(super) fn classify(
        &mut self,
        runs: &[ErrorRun],
        tally: &mut Tally,
        kinds: &mut Vec<ErrorKind>,
        weights: &mut Vec<(u64, bool)>,
    ) {
        let places = &self.aligned.reference.places;
        if self.own.is_empty() {
            tally.add_units_of(places);
        } else {
            for (at, place) in places.iter().enumerate() {
                tally.add_units(self.own.in_reference(at).unwrap_or(place.kind.into()), 1);
            }
        }
        if self.relations.as_ref().is_some_and(|relations| relations.knows_opposites()) {
            tally.add_units(Kind::Reversal.into(), tally.counts.ref_len());
        }
        for run in runs {
            let respaced = run.steps.len() > 1 && self.is_respaced(run);
            for step in self.aligned.steps_of(run) {
                let relation = if respaced { Relation::NearMiss } else { self.relation(step) };
                let kind = self.kind_of(step, relation);
                let is_critical = self.is_critical(kind);
                let mut weight = self.weights.of(kind);
                if relation == Relation::NearMiss && !is_critical {
                    weight = weight.min(self.weights.near_miss);
                }
                if relation == Relation::Other && !is_critical && self.is_another_word(step) {
                    self.replaced.push(step.reference);
                }
                tally.add_error(kind, scaled(weight), is_critical);
                kinds.push(kind);
                weights.push((scaled(weight), is_critical));
            }
        }
    }

    #[inline]
    fn is_critical(&self, kind: ErrorKind) -> bool {
        kind.built_in().is_some_and(Kind::is_critical) || self.made_critical.contains(&kind)
    }

    /// "A lot" for "alot" is one slip, though it is two errors. "A typical" for "atypical" is none.
    fn is_respaced(&mut self, run: &ErrorRun) -> bool {
        let Aligned { reference, hypothesis, .. } = self.aligned;
        let sides = [&reference.ids[run.reference.clone()], &hypothesis.ids[run.hypothesis.clone()]];
        let is_short = sides.iter().all(|ids| (1..=MAX_PARTS).contains(&ids.len()));
        let Some(relations) = self.relations.as_mut().filter(|_| is_short) else { return false };
        let letters = |ids: &[u32]| -> Vec<char> {
            let letters = ids.iter().flat_map(|&id| self.vocabulary.text(id).chars());
            letters.filter(|c| !c.is_ascii_punctuation()).flat_map(char::to_lowercase).collect()
        };
        let initial = |ids: &[u32]| self.vocabulary.text(ids[0]).bytes().next().map(|byte| byte | 0x20);
        if initial(sides[0]) != initial(sides[1]) || letters(sides[0]) != letters(sides[1]) {
            return false;
        }
        let (&[whole], &[first, root]) = (if sides[0].len() == 1 { sides.into() } else { (sides[1], sides[0]) }) else {
            return true;
        };
        let is_word_itself =
            self.rules.language.kinds.get(&*plain(self.vocabulary.text(first))) == Some(&Kind::Function);
        !(is_word_itself
            && relations.between([whole, root], self.vocabulary, &self.rules.language) == Relation::Opposite)
    }

    /// Whether one content word stands for another, which a reader takes for right however many letters they share.
    fn is_another_word(&self, step: At) -> bool {
        let Some(relations) = self.relations.as_ref().filter(|_| step.op == Op::Substitute) else { return false };
        let sides = [(&self.aligned.reference, step.reference), (&self.aligned.hypothesis, step.hypothesis)];
        sides.iter().all(|(tokens, at)| tokens.places[*at].kind == Kind::Content)
            && relations.are_two_words(sides.map(|(tokens, at)| tokens.ids[at]), self.vocabulary, &self.rules.language)
    }

    fn relation(&mut self, step: At) -> Relation {
        let Some(relations) = &mut self.relations else { return Relation::Other };
        let said = step.reference().map(|at| self.aligned.reference.ids[at]);
        let written = step.hypothesis().map(|at| self.aligned.hypothesis.ids[at]);
        match (said, written) {
            (Some(said), Some(written)) => relations.between([said, written], self.vocabulary, &self.rules.language),
            _ if self.stands_before_hit(step) && self.is_negating_prefix(step) => Relation::Opposite,
            _ => Relation::Other,
        }
    }

    /// A hyphen makes a word of the prefix in "non-invasive". The "un" of "un- unless" or "un the" negates nothing.
    fn is_negating_prefix(&self, step: At) -> bool {
        let Some(Relations { rules, .. }) = self.relations.as_deref() else { return false };
        let (tokens, at) = match step.reference() {
            Some(at) => (&self.aligned.reference, at),
            None => (&self.aligned.hypothesis, step.hypothesis),
        };
        let [prefix, root] = [at, at + 1].map(|at| self.vocabulary.text(tokens.ids[at]));
        let is_listed = |word: &str| self.rules.language.kinds.contains_key(word);
        let makes_word = || {
            tokens.places[at + 1].start <= tokens.places[at].end + 1
                && (!rules.dictionary || is_english_word(&[prefix, root].concat()))
        };
        let is_repeated = root.starts_with(prefix) || tokens.ids[..at].last() == Some(&tokens.ids[at]);
        rules.negating.has(prefix)
            && !(is_listed(prefix) || is_listed(root) || is_repeated)
            && (prefix.len() >= MIN_FREE_PREFIX_BYTES || makes_word())
    }

    fn stands_before_hit(&self, step: At) -> bool {
        let said = self.aligned.reference.ids.get(step.reference + usize::from(step.reference().is_some()));
        let written = self.aligned.hypothesis.ids.get(step.hypothesis + usize::from(step.hypothesis().is_some()));
        said.is_some() && said == written
    }

    /// The kind of the word that was said, unless what was written instead matters more.
    fn kind_of(&mut self, step: At, relation: Relation) -> ErrorKind {
        if let Some(listed) = step.reference().and_then(|at| self.own.in_reference(at)) {
            let is_outranked = relation == Relation::Opposite && !self.is_critical(listed);
            return if is_outranked { Kind::Reversal.into() } else { listed };
        }
        let said = step.reference().map(|at| self.aligned.reference.places[at].kind);
        let written = step.hypothesis().map(|at| self.written_kind(at, relation));
        let words = || {
            step.reference().zip(step.hypothesis()).map(|(said, written)| {
                [self.aligned.reference.ids[said], self.aligned.hypothesis.ids[written]]
                    .map(|id| self.vocabulary.text(id))
            })
        };
        let is_negative_by_suffix = |word: &&str| !self.rules.language.kinds.contains_key(&*plain(word));
        let kind = match (said, written) {
            // Two verbs that are both negative by suffix differ in something else.
            (Some(Kind::Negation), Some(ErrorKind::BuiltIn(Kind::Negation)))
                if words().iter().flatten().all(is_negative_by_suffix) =>
            {
                Kind::Content
            }
            (Some(said), _) if said.is_critical() => said,
            _ if !self.rules.language.negative_infixes.is_empty()
                && words().is_some_and(|[said, written]| self.rules.differ_in_polarity(said, written)) =>
            {
                Kind::Negation
            }
            (_, Some(ErrorKind::BuiltIn(Kind::Negation))) => Kind::Negation,
            _ if relation == Relation::Opposite => Kind::Reversal,
            (_, Some(written)) if written.is_notable() || self.is_critical(written) => return written,
            (None | Some(Kind::Filler), Some(written)) => return written,
            (said, _) => said.unwrap_or_default(),
        };
        kind.into()
    }

    /// It rests on the word alone and never on its capital, which not every system writes.
    fn written_kind(&mut self, at: usize, relation: Relation) -> ErrorKind {
        let hypothesis = &self.aligned.hypothesis;
        let kind = hypothesis.places[at].kind;
        let may_be_name = kind == Kind::Content && relation == Relation::Other;
        self.own.in_hypothesis(at).unwrap_or_else(|| {
            if may_be_name && self.names.has(hypothesis.ids[at], self.vocabulary) { Kind::Name } else { kind }.into()
        })
    }
}
