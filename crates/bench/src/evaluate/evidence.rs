//! Charges each error of a row to the first cause that the row itself gives evidence for.

use std::collections::HashSet;
use std::ops::Range;

use misheard_core::bench::Cause;
use misheard_core::{Op, Row, Scored, Step, Transcript};
use misheard_speech::{Cut, CutReason};

use super::answers::Answer;
use super::blame::Charges;
use super::layers::fixed_and_introduced;
use super::vocabulary::Vocabulary;
use crate::sound::Activity;

/// The least loud speech that a word has, in seconds.
const MIN_WORD_SECONDS: f64 = 0.08;
/// A common word can be a hit on the wrong side of a gap, so a gap is sought this many hits further out.
const SLACK: usize = 2;
/// Where a system does not tell what it cut: so many words lost in a row, and at an end of the recording.
const LOST_TOGETHER: usize = 4;
const LOST_AT_AN_END: usize = 2;
/// Where it gives no times: the seconds of silence at an end that words added there are charged to.
const LONG_SILENCE: f64 = 2.0;
/// Errors beside a hard word that it accounts for, as when "apixaban" becomes "a pick soban".
const PIECES_OF_A_WORD: usize = 3;

struct Evidence<'a> {
    steps: Vec<Step<'a>>,
    /// Of each step's hypothesis word.
    times: Vec<Option<[f64; 2]>>,
    cut: Option<Vec<&'a Cut>>,
    /// With the seconds of audio.
    activity: Option<(&'a Activity, f64)>,
}

/// `stages` are the row's results before any layer and after each.
pub fn charge(id: String, row: &Row, answer: &Answer, stages: &[Scored], vocabulary: &Vocabulary) -> Charges {
    let last = &stages[stages.len() - 1];
    let hypothesis = &row.hypotheses[stages.len() - 1];
    let is_narrow = answer.recognition.is_some_and(|recognition| recognition.source.narrow_band);
    let tells_cuts = answer.raw.cuts.is_some();
    let mut charges = Charges { id, words: last.counts.ref_len(), is_narrow, tells_cuts, errors: Default::default() };
    if hypothesis.missing {
        charges.errors.insert(Cause::Failure, last.counts.errors());
        return charges;
    }
    let steps = Vec::from_iter(last.alignment.steps());
    let activity = answer.recognition.map(|recognition| (&recognition.activity, recognition.source.seconds));
    let cut = answer.raw.cuts.as_deref().map(|cuts| costly(cuts, &row.reference.text));
    let evidence = Evidence { times: times(&steps, &hypothesis.transcript), steps, cut, activity };
    let mut causes = vec![None; evidence.steps.len()];
    let [_, introduced] = fixed_and_introduced(&stages[0].alignment, &last.alignment);
    introduced.iter().for_each(|error| causes[error.0] = Some(Cause::Correction));

    let mut start = 0;
    for run in evidence.steps.chunk_by(|a, b| (a.op == Op::Hit) == (b.op == Op::Hit)) {
        let span = start..start + run.len();
        start = span.end;
        if run[0].op == Op::Hit {
            continue;
        }
        let mut blame = |cause, max: usize, fits: &dyn Fn(usize) -> bool| {
            let open = span.clone().zip(&mut causes[span.clone()]).filter(|(at, cause)| cause.is_none() && fits(*at));
            open.take(max).for_each(|(_, open)| *open = Some(cause));
        };
        let op = |at: usize| evidence.steps[at].op;
        for cause in [Cause::CutSpeech, Cause::DroppedText] {
            blame(cause, evidence.words_lost(&span, cause), &|at| op(at) == Op::Delete);
            // A word that loses a part comes out as another.
            blame(cause, evidence.words_cut(&span, cause, 0).unwrap_or(0), &|at| op(at) == Op::Substitute);
        }
        blame(Cause::InventedText, usize::MAX, &|at| op(at) == Op::Insert && evidence.nobody_spoke(at, &span));
        let is_hard = |at: usize| vocabulary.lacks(&evidence.steps[at], row);
        blame(Cause::Vocabulary, usize::MAX, &is_hard);
        blame(Cause::Vocabulary, PIECES_OF_A_WORD * span.clone().filter(|&at| is_hard(at)).count(), &|at| {
            op(at) == Op::Insert
        });
        blame(Cause::Unexplained, usize::MAX, &|_| true);
    }
    causes.into_iter().flatten().for_each(|cause| *charges.errors.entry(cause).or_default() += 1);
    charges
}

/// A guard that dropped mostly invented words cost nothing: the model did not have the right ones.
fn costly<'a>(cuts: &'a [Cut], reference: &str) -> Vec<&'a Cut> {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Vec::from_iter(words.map(str::to_lowercase))
    };
    let spoken = HashSet::<_>::from_iter(words(reference));
    let dropped =
        Vec::from_iter(cuts.iter().filter(|cut| cut.why == CutReason::NotSpeech).flat_map(|cut| words(&cut.text)));
    let was_right = 2 * dropped.iter().filter(|word| spoken.contains(*word)).count() > dropped.len();
    cuts.iter().filter(|cut| cut.why != CutReason::NotSpeech || was_right).collect()
}

impl Evidence<'_> {
    /// The most words of a run of errors that `cause` can have deleted.
    fn words_lost(&self, run: &Range<usize>, cause: Cause) -> usize {
        self.words_cut(run, cause, SLACK).unwrap_or_else(|| {
            let is_at_an_end = run.start == 0 || run.end == self.steps.len();
            let lost = self.steps[run.clone()].iter().filter(|step| step.op == Op::Delete).count();
            let is_a_gap =
                lost >= if is_at_an_end { LOST_AT_AN_END } else { LOST_TOGETHER } || lost == self.steps.len();
            if is_a_gap && 2 * lost > run.len() && cause == Cause::CutSpeech { lost } else { 0 }
        })
    }

    /// The words that fit into the loud audio cut around a run. `None` where the system tells no cuts.
    fn words_cut(&self, run: &Range<usize>, cause: Cause, slack: usize) -> Option<usize> {
        let (cuts, (activity, _)) = self.cut.as_ref().zip(self.activity)?;
        let from = self.times[..run.start].iter().rev().flatten().nth(slack).map_or(0.0, |time| time[1]);
        let until = self.times[run.end..].iter().flatten().nth(slack).map_or(f64::INFINITY, |time| time[0]);
        let own = cuts.iter().filter(|cut| (cut.why == CutReason::NoVoice) == (cause == Cause::CutSpeech));
        let seconds: f64 = own.map(|cut| activity.speech_within([cut.start.max(from), cut.end.min(until)])).sum();
        Some((seconds / MIN_WORD_SECONDS) as usize)
    }

    fn nobody_spoke(&self, at: usize, run: &Range<usize>) -> bool {
        if run.len() == self.steps.len() && self.steps.iter().all(|step| step.reference.is_none()) {
            return true;
        }
        let Some((activity, seconds)) = self.activity else { return false };
        match self.times[at] {
            Some(time) => activity.is_silent(time),
            None => {
                let only_added = self.steps[run.clone()].iter().all(|step| step.op == Op::Insert);
                let opens = run.start == 0 && activity.is_silent([0.0, LONG_SILENCE]);
                let closes = run.end == self.steps.len() && activity.is_silent([seconds - LONG_SILENCE, seconds]);
                only_added && (opens || closes)
            }
        }
    }
}

/// Follows the steps through the text. A unit that is not there as typed, such as the "not" of "can't", takes the
/// time of the position reached.
fn times(steps: &[Step], hypothesis: &Transcript) -> Vec<Option<[f64; 2]>> {
    let mut reached = 0;
    let time = |step: &Step| {
        let typed = step.hypothesis?.raw;
        let rest = &hypothesis.text[reached..];
        let near = rest.split_inclusive(char::is_whitespace).take(3).map(str::len).sum::<usize>() + typed.len();
        let start = rest[..rest.ceil_char_boundary(near)].find(typed).map(|found| reached + found);
        reached = start.map_or(reached, |start| start + typed.len());
        let word =
            hypothesis.words.get(hypothesis.words.partition_point(|word| word.span.end <= start.unwrap_or(reached)))?;
        Some([word.start?, word.end?])
    };
    steps.iter().map(time).collect()
}
