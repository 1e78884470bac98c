//! The arithmetic of `misheard.jiwer`, which cuts text exactly as jiwer does and normalises nothing.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use misheard_align::{Aligner, Op};
use misheard_core::{Counts, Normalizer, Settings, TextSettings, Unit};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyString};

use crate::cells;
use crate::errors::{bad_value, detached};
use crate::scorer;
use crate::workers::{Cause, Load, Sums, Workers};

static WORKERS: Workers<Worker> = Workers::new();

/// Errors and N, then hits, substitutions, deletions and insertions where they were asked for.
type Totals = (u64, u64, (u64, u64, u64, u64));
/// The operation, then where it starts and ends in the reference and in the hypothesis.
type Chunk<'py> = (Bound<'py, PyString>, usize, usize, usize, usize);

struct Worker {
    /// For text whose only white space is the space, which every tool cuts alike.
    plain: scorer::Worker,
    aligner: Aligner,
    ids: [Vec<u32>; 2],
    ops: Vec<Op>,
}

/// Python's white space is Unicode's, and four separators.
fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

fn has_only_plain_spaces(text: &str) -> bool {
    let is_printable_ascii = text.bytes().fold(true, |all, byte| all & (byte.cast_signed() >= 0x20));
    is_printable_ascii || !text.contains(|c: char| c < ' ' || (c != ' ' && c.is_whitespace()))
}

/// A space parts words, and so does any run of white space; a lone tab or line end does not.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text.trim_matches(is_space);
    std::iter::from_fn(move || {
        let parts = |(at, space): &(usize, &str)| *space == " " || rest[at + space.len()..].starts_with(is_space);
        let (word, after) = rest.split_at(rest.match_indices(is_space).find(parts).map_or(rest.len(), |found| found.0));
        rest = after.trim_start_matches(is_space);
        (!word.is_empty()).then_some(word)
    })
}

fn id_of<T: Eq + std::hash::Hash>(known: &mut HashMap<T, u32>, token: T) -> u32 {
    let next = known.len() as u32;
    match known.entry(token) {
        Entry::Occupied(entry) => *entry.get(),
        Entry::Vacant(entry) => *entry.insert(next),
    }
}

fn counts_of(ops: &[Op]) -> Counts {
    let mut counts = Counts::default();
    for op in ops {
        *match op {
            Op::Hit => &mut counts.hits,
            Op::Substitute => &mut counts.substitutions,
            Op::Delete => &mut counts.deletions,
            Op::Insert => &mut counts.insertions,
        } += 1;
    }
    counts
}

impl Worker {
    fn new() -> PyResult<Self> {
        let text = TextSettings { normalizer: Normalizer::None, unit: Unit::Word, ..TextSettings::default() };
        let plain = scorer::Worker::new(&Settings { text, ..Settings::default() })?;
        Ok(Self { plain, aligner: Aligner::default(), ids: Default::default(), ops: Vec::new() })
    }

    fn score(&mut self, texts: [&str; 2], by_character: bool, with_counts: bool) -> Result<Sums, Cause> {
        if !by_character && texts.into_iter().all(has_only_plain_spaces) {
            self.plain.reference.set(texts[0]);
            self.plain.hypothesis.set(texts[1]);
            return Ok(self.plain.score(with_counts)?);
        }
        let mut known = HashMap::default();
        for (ids, text) in self.ids.iter_mut().zip(texts) {
            ids.clear();
            match by_character {
                true => ids.extend(text.trim_matches(is_space).chars().map(u32::from)),
                false => ids.extend(words(text).map(|word| id_of(&mut known, word))),
            }
        }
        let [ref_side, hyp_side] = &self.ids;
        if !with_counts {
            return Ok((self.aligner.distance(ref_side, hyp_side) as u64, ref_side.len() as u64).into());
        }
        self.ops.clear();
        self.aligner.align(ref_side, hyp_side, &mut self.ops);
        Ok(counts_of(&self.ops).into())
    }
}

fn check_lengths(references: usize, hypotheses: usize) -> PyResult<()> {
    if references == hypotheses {
        return Ok(());
    }
    Err(PyValueError::new_err(format!(
        "reference and hypothesis pair by position, but their lengths after the transforms are {references} and \
        {hypotheses}; wer_contiguous and cer_contiguous score each side as one text"
    )))
}

/// Scores texts as the default transforms would cut them.
#[pyfunction]
pub(crate) fn count_plain(
    reference: &Bound<'_, PyAny>,
    hypothesis: &Bound<'_, PyAny>,
    by_character: bool,
    with_counts: bool,
) -> PyResult<Totals> {
    let ref_side = cells::column(reference, |value, row| cells::text(value, "reference", row))?;
    let hyp_side = cells::column(hypothesis, |value, row| cells::text(value, "hypothesis", row))?;
    check_lengths(ref_side.len(), hyp_side.len())?;
    let load = Load {
        rows: ref_side.len(),
        bytes: ref_side.iter().chain(&hyp_side).map(|text| text.len()).sum(),
        threads: None,
    };
    let score =
        |worker: &mut Worker, row: usize| worker.score([&ref_side[row], &hyp_side[row]], by_character, with_counts);
    let sums = WORKERS.sum(reference.py(), load, Worker::new, score)?;
    Ok((sums.errors, sums.ref_len, sums.four_counts()))
}

/// The steps of each pair of sentences, which a transform has cut into tokens.
fn steps(reference: &Bound<'_, PyAny>, hypothesis: &Bound<'_, PyAny>) -> PyResult<Vec<Vec<Op>>> {
    let mut known = HashMap::<PyBackedStr, u32>::default();
    let mut read = |sentences: &Bound<'_, PyAny>, side: &str| {
        let uncut = || {
            let remedy = "end it with ReduceToListOfListOfWords or ReduceToListOfListOfChars";
            PyValueError::new_err(format!("{side}_transform must give a list of lists of strings; {remedy}"))
        };
        let mut id = |token: Bound<'_, PyAny>| {
            let token = token.cast_into::<PyString>().map_err(|_| uncut())?;
            let token =
                token.try_into().map_err(|cause| bad_value(format!("the {side} is not valid Unicode: {cause}")))?;
            Ok(id_of(&mut known, token))
        };
        let ids =
            |tokens: Bound<'_, PyAny>| tokens.cast::<PyList>().map_err(|_| uncut())?.iter().map(&mut id).collect();
        sentences.cast::<PyList>().map_err(|_| uncut())?.iter().map(ids).collect::<PyResult<Vec<Vec<u32>>>>()
    };
    let ref_side = read(reference, "reference")?;
    let hyp_side = read(hypothesis, "hypothesis")?;
    check_lengths(ref_side.len(), hyp_side.len())?;
    detached(reference.py(), || {
        let mut aligner = Aligner::default();
        let align = |(ref_side, hyp_side): (&Vec<u32>, &Vec<u32>)| {
            let mut ops = Vec::with_capacity(ref_side.len());
            aligner.align(ref_side, hyp_side, &mut ops);
            ops
        };
        Ok(ref_side.iter().zip(&hyp_side).map(align).collect())
    })
}

fn totals(sentences: &[Vec<Op>]) -> Totals {
    let mut sums = Sums::default();
    sentences.iter().for_each(|ops| sums += counts_of(ops).into());
    (sums.errors, sums.ref_len, sums.four_counts())
}

#[pyfunction]
pub(crate) fn count_tokens(reference: &Bound<'_, PyAny>, hypothesis: &Bound<'_, PyAny>) -> PyResult<Totals> {
    Ok(totals(&steps(reference, hypothesis)?))
}

/// Also gives each sentence's runs of one operation, as `chunk` makes them.
#[pyfunction]
pub(crate) fn align_tokens<'py>(
    reference: &Bound<'py, PyAny>,
    hypothesis: &Bound<'py, PyAny>,
    chunk: &Bound<'py, PyAny>,
) -> PyResult<(Totals, Vec<Vec<Bound<'py, PyAny>>>)> {
    let sentences = steps(reference, hypothesis)?;
    let names = ["equal", "substitute", "delete", "insert"].map(|name| PyString::intern(chunk.py(), name));
    let chunks = |ops: &Vec<Op>| {
        let mut ref_side = 0;
        let mut hyp_side = 0;
        let make = |run: &[Op]| {
            let op = run[0];
            let said_from = ref_side;
            let heard_from = hyp_side;
            ref_side += if op == Op::Insert { 0 } else { run.len() };
            hyp_side += if op == Op::Delete { 0 } else { run.len() };
            let fields: Chunk<'py> = (names[op as usize].clone(), said_from, ref_side, heard_from, hyp_side);
            chunk.call1(fields)
        };
        ops.chunk_by(PartialEq::eq).map(make).collect()
    };
    Ok((totals(&sentences), sentences.iter().map(chunks).collect::<PyResult<_>>()?))
}
