//! Scores a row again under each switch that could change it, so that a finding can say what its remedy would give.

use std::sync::Arc;

use icu_properties::CodePointMapData;
use icu_properties::props::Script;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::signals::{Signal, Signals};
use crate::analysis::relations::plain;
use crate::compare::{Aligned, Comparer};
use crate::error::RowError;
use crate::text::{ByWord, Language, Marks, Rules, ScriptFold, Tokenizer, Tokens, Vocabulary};
use crate::{Counts, Kind, Normalizer, Op, Settings, Transcript, Unit};

/// A longer row is aligned again for names of marks only if they are in one of its errors in this many.
const MAX_SHORT_ROW: usize = 200;
const ERRORS_PER_MARK: u64 = 50;
const MIN_LETTERS_OF_A_SCRIPT: usize = 2;

#[derive(Clone, Copy, PartialEq, VariantArray)]
pub(super) enum Switch {
    SpokenPunctuation,
    DropFillers,
    FoldScript,
    SkipEmpty,
}

/// So many change text, and they come first.
const TEXT_SWITCHES: usize = Switch::SkipEmpty as usize;

impl Switch {
    pub(super) fn flag(self) -> &'static str {
        match self {
            Self::SpokenPunctuation => "--spoken-punctuation",
            Self::DropFillers => "--fillers drop",
            Self::FoldScript => "--fold-script",
            Self::SkipEmpty => "--missing skip-empty",
        }
    }

    pub(super) fn signal(self) -> Signal {
        match self {
            Self::SpokenPunctuation => Signal::SpokenPunctuation,
            Self::DropFillers => Signal::Fillers,
            Self::FoldScript => Signal::OtherScript,
            Self::SkipEmpty => Signal::EmptyOutputs,
        }
    }
}

/// By [`Switch`], how many errors and reference units it would take away.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Savings(pub(super) [[i64; 2]; Switch::VARIANTS.len()]);

pub(crate) struct Trials<'a> {
    settings: &'a Settings,
    tag: String,
    /// For the switches that change text, each made when a row first calls for it.
    comparers: [Option<Comparer<'a>>; TEXT_SWITCHES],
    /// Whether it ends the name of a mark.
    ends_mark: ByWord<bool>,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(settings: &'a Settings, tag: &str) -> Self {
        Self { settings, tag: tag.to_owned(), comparers: Default::default(), ends_mark: ByWord::default() }
    }

    pub(crate) fn start_row(&mut self, reference: &Transcript) {
        for comparer in self.comparers.iter_mut().flatten() {
            comparer.forget_if_full();
            comparer.start_row(reference);
        }
    }

    /// Reads the alignment that `done` holds. A missing hypothesis is `None`, and is a sign of nothing.
    pub(crate) fn run(
        &mut self,
        done: &Comparer<'_>,
        counts: &Counts,
        reference: &Transcript,
        hypothesis: Option<&Transcript>,
    ) -> Result<(Signals, Savings), RowError> {
        let silence = Transcript::default();
        let written = hypothesis.unwrap_or(&silence);
        let texts = [reference.text.as_str(), written.text.as_str()];
        let before = Signals::of(&done.aligned, counts);
        let mut signals = before;
        let mut savings = Savings::default();
        let all = [counts.errors() as i64, counts.ref_len() as i64];
        for (&switch, could_change) in Switch::VARIANTS.iter().zip(self.could_change(done, counts, texts)) {
            if could_change {
                let comparer = self.comparer(switch, done.tokenizer.rules(), reference);
                let under = comparer.compare(reference, written)?;
                savings.0[switch as usize] = [all[0] - under.errors() as i64, all[1] - under.ref_len() as i64];
                signals.explain(switch, &before, &Signals::of(&comparer.aligned, &under));
            }
        }
        if hypothesis.is_none() || written.is_empty_output_for(reference) {
            savings.0[Switch::SkipEmpty as usize] = all;
            signals.put_down_to(Signal::EmptyOutputs);
        } else if 2 * (counts.errors() - signals[Signal::OtherScript]) > counts.ref_len() && differ_in_script(texts) {
            signals.put_down_to(Signal::OtherScript);
        } else if done.tokenizer.rules().settings.normalizer == Normalizer::None {
            let typed_otherwise = typed_otherwise(&done.aligned, done.tokenizer.vocabulary());
            signals[Signal::Substitutions] = signals[Signal::Substitutions].saturating_sub(typed_otherwise);
        }
        Ok((if hypothesis.is_some() { signals } else { Signals::default() }, savings))
    }

    /// Of a word of the row that [`Self::run`] has looked at.
    pub(crate) fn ends_name_of_mark(&self, id: u32) -> bool {
        self.ends_mark.known().get(id as usize) == Some(&true)
    }

    /// For each switch that changes text.
    fn could_change(&mut self, done: &Comparer<'_>, counts: &Counts, texts: [&str; 2]) -> [bool; TEXT_SWITCHES] {
        let rules = done.tokenizer.rules();
        let dictation = rules.dictation.filter(|_| !rules.settings.spoken_punctuation);
        let ends_name = |word: &str| dictation.is_some_and(|dictation| dictation.ends_name(&plain(word)));
        let ends_mark =
            self.ends_mark.of(done.tokenizer.vocabulary(), |word| rules.unit == Unit::Word && ends_name(word));
        let Aligned { reference, hypothesis, .. } = &done.aligned;
        let mut has_mark = false;
        let mut has_filler = false;
        let may_have_either = done.marks().contains(Marks::DROPPABLE) || !rules.marks_all_droppable();
        for side in [reference, hypothesis].into_iter().filter(|_| may_have_either) {
            for (&id, place) in side.ids.iter().zip(&side.places) {
                has_mark |= ends_mark[id as usize];
                has_filler |= place.kind == Kind::Filler;
            }
        }
        let names_marks = if rules.unit != Unit::Word {
            dictation.is_some() && texts.iter().flat_map(|text| text.split_whitespace()).any(ends_name)
        } else if has_mark && reference.len() > MAX_SHORT_ROW {
            let wrong = done.aligned.steps().filter(|step| step.op != Op::Hit).flat_map(|step| {
                [step.reference().map(|at| reference.ids[at]), step.hypothesis().map(|at| hypothesis.ids[at])]
            });
            wrong.flatten().filter(|&id| ends_mark[id as usize]).count() as u64 * ERRORS_PER_MARK > counts.errors()
        } else {
            has_mark
        };
        let folds = |text: &str| !is_ascii(text) && ScriptFold::of(&rules.language.code).apply(text) != text;
        [names_marks, has_filler, !rules.settings.fold_script && texts.into_iter().any(folds)]
    }

    fn comparer(&mut self, switch: Switch, rules: &Rules, reference: &Transcript) -> &mut Comparer<'a> {
        self.comparers[switch as usize].get_or_insert_with(|| {
            let mut text = rules.settings.clone();
            text.spoken_punctuation |= switch == Switch::SpokenPunctuation;
            text.drop_fillers |= switch == Switch::DropFillers;
            text.fold_script |= switch == Switch::FoldScript;
            let language = Language::load(&self.tag).expect("the tag of a loaded language");
            let rules = Arc::new(Rules::new(&text, language, &self.settings.lexicon));
            let mut tokenizer = Tokenizer::new(rules, true);
            tokenizer.use_row_ids([]);
            tokenizer.start_row(&reference.text);
            Comparer::new(self.settings, tokenizer)
        })
    }
}

/// The substitutions that change only capitals or punctuation, which say nothing of what was recognised.
fn typed_otherwise(aligned: &Aligned, vocabulary: &Vocabulary) -> u64 {
    let word = |tokens: &Tokens, at: usize| plain(vocabulary.text(tokens.ids[at]));
    let substitutions = aligned.steps().filter(|step| step.op == Op::Substitute);
    substitutions
        .filter(|step| word(&aligned.reference, step.reference) == word(&aligned.hypothesis, step.hypothesis))
        .count() as u64
}

/// As [`str::is_ascii`], which takes the last bytes of a row one by one.
#[inline]
fn is_ascii(text: &str) -> bool {
    let bits = |bytes: &[u8; 16]| u128::from_le_bytes(*bytes);
    let Some(last) = text.as_bytes().last_chunk().map(bits) else { return text.is_ascii() };
    text.as_bytes().as_chunks().0.iter().map(bits).fold(last, |all, bits| all | bits) & (u128::MAX / 255 * 0x80) == 0
}

/// Whether nearly all letters of one text are in a script that the other hardly has.
fn differ_in_script(texts: [&str; 2]) -> bool {
    if texts.iter().all(|text| text.is_ascii()) {
        return false;
    }
    let script = |letter: char| match CodePointMapData::<Script>::new().get(letter) {
        // Japanese mixes these.
        Script::Hiragana | Script::Katakana | Script::Common => Script::Han,
        script => script,
    };
    let [mut one, mut other] = texts.map(|text| Vec::from_iter(text.chars().filter(|c| c.is_alphabetic()).map(script)));
    one.sort_unstable();
    other.sort_unstable();
    let Some((&main, &other_main)) = one.get(one.len() / 2).zip(other.get(other.len() / 2)) else { return false };
    let is_rare =
        |script: Script, letters: &[Script]| 5 * letters.iter().filter(|&&each| each == script).count() < letters.len();
    one.len().min(other.len()) >= MIN_LETTERS_OF_A_SCRIPT && (is_rare(main, &other) || is_rare(other_main, &one))
}
