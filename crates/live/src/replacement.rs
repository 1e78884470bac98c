//! Puts a text in the place of some words, which may lie in several lines. Only the words that differ are marked.

use std::collections::HashMap;
use std::ops::Range;

use misheard_align::{Aligner, Op};
use misheard_core::is_unspaced;
use misheard_speech::{Word, join_words};
use misheard_transcript::{Timing, retime};

use crate::log::{Author, Caption, Cell, Correction};
use crate::new_secret;

/// Some of a line's cells.
pub(crate) type Span<'a> = (&'a Caption, Range<usize>);

/// A word, or one character of a script without spaces.
struct Token<'a> {
    text: &'a str,
    joined: bool,
}

pub(crate) fn text<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> String {
    join_words(cells.into_iter().map(|cell| &cell.word).filter(|word| !word.text.is_empty()))
}

pub(crate) fn cells<'a>(spans: &[Span<'a>]) -> impl Iterator<Item = &'a Cell> {
    spans.iter().flat_map(|(caption, positions)| &caption.cells[positions.clone()])
}

/// One correction for each span. Those after the first are parts of it, and are undone with it.
pub(crate) fn replace(spans: &[Span], to: &str, layer: Author, reason: &str) -> Vec<Correction> {
    let ids = Vec::from_iter(spans.iter().map(|_| new_secret()));
    let correction = |(index, mut added): (usize, Vec<Cell>)| {
        let (caption, positions) = &spans[index];
        let removed = caption.cells[positions.clone()].to_vec();
        if added.is_empty() {
            added.push(removed[0].clone());
        }
        for (position, cell) in added.iter_mut().enumerate() {
            cell.origin = (Some(ids[index].clone()), position);
            if layer == Author::Host {
                cell.confirmed = true;
                cell.word.confidence = 1.0;
            }
        }
        Correction {
            id: ids[index].clone(),
            seq: caption.seq,
            layer,
            reason: reason.to_owned(),
            position: positions.start,
            removed,
            added,
            reverts: None,
            part_of: (index > 0).then(|| ids[0].clone()),
        }
    };
    rewrite(spans, to, layer).into_iter().enumerate().map(correction).collect()
}

/// The new cells of each span. Words that stay keep their times and marks; the others share the time between.
fn rewrite(spans: &[Span], to: &str, layer: Author) -> Vec<Vec<Cell>> {
    let all = spans.iter().enumerate().flat_map(|(index, (caption, positions))| {
        caption.cells[positions.clone()].iter().map(move |cell| (index, cell))
    });
    let all = Vec::from_iter(all);
    let old = Vec::from_iter(all.iter().copied().filter(|(_, cell)| !cell.word.text.is_empty()));
    let mut added = vec![Vec::new(); spans.len()];
    if to.trim() == text(cells(spans)) {
        old.iter().for_each(|&(span, cell)| added[span].push(cell.clone()));
        return added;
    }
    let mut new = tokens(to);
    if let Some(first) = new.first_mut() {
        first.joined = old.first().unwrap_or(&all[0]).1.word.joined;
    }
    let mut next_old = 0;
    let mut next_new = 0;
    for (at, own) in kept_words(&old, &new).into_iter().chain([(old.len(), new.len()..new.len())]) {
        let gone = if old.is_empty() { &all[..1] } else { &old[next_old..at] };
        // Words that are only added take no time, and go in the line of the word before them.
        let before = next_old.checked_sub(1).map(|before| old[before]);
        let moment = before.map_or(all[0].1.word.start, |(_, cell)| cell.word.end);
        let (near_span, near) = before.unwrap_or(all[0]);
        let words = written(gone, &new[next_new..own.start], moment, near.word.confidence);
        let count = words.len();
        for (index, word) in words.into_iter().enumerate() {
            let span = gone.get(index).or(gone.last()).map_or(near_span, |&(span, _)| span);
            added[span].push(Cell { origin: (None, 0), word, changed: Some(layer), confirmed: false });
        }
        // A line that only loses words keeps a cell without text, which marks their place.
        for (index, &(span, cell)) in gone.iter().enumerate().skip(count) {
            if index == 0 || gone[index - 1].0 != span {
                let word = Word { text: String::new(), ..cell.word.clone() };
                added[span].push(Cell { origin: (None, 0), word, changed: Some(layer), confirmed: false });
            }
        }
        if let Some(&(span, cell)) = old.get(at) {
            added[span]
                .push(Cell { word: Word { joined: new[own.start].joined, ..cell.word.clone() }, ..cell.clone() });
        }
        next_old = at + 1;
        next_new = own.end;
    }
    added
}

fn written(gone: &[(usize, &Cell)], tokens: &[Token], moment: f64, confidence: f64) -> Vec<Word> {
    let runs = Vec::from_iter(tokens.chunk_by(|_, next| next.joined));
    let texts = Vec::from_iter(runs.iter().map(|run| String::from_iter(run.iter().map(|token| token.text))));
    let timing =
        |word: &Word| Timing { start: Some(word.start), end: Some(word.end), confidence: Some(word.confidence) };
    let timings = Vec::from_iter(gone.iter().map(|(_, cell)| timing(&cell.word)));
    let timings = retime(&timings, &Vec::from_iter(texts.iter().map(String::as_str)));
    let word = |((text, timing), run): ((String, Timing), &[Token])| {
        let [start, end] = [timing.start, timing.end].map(|time| time.unwrap_or(moment));
        Word { text, start, end, confidence: timing.confidence.unwrap_or(confidence), joined: run[0].joined }
    };
    texts.into_iter().zip(timings).zip(runs).map(word).collect()
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for word in text.split_whitespace() {
        let letters = Vec::from_iter(word.char_indices());
        for run in letters.chunk_by(|a, b| !is_unspaced(a.1) && !is_unspaced(b.1)) {
            let (last, letter) = run[run.len() - 1];
            tokens.push(Token { text: &word[run[0].0..last + letter.len_utf8()], joined: run[0].0 > 0 });
        }
    }
    tokens
}

/// Each of the `old` words that stands whole in `new`, with its tokens there.
fn kept_words(old: &[(usize, &Cell)], new: &[Token]) -> Vec<(usize, Range<usize>)> {
    let by_word = Vec::from_iter(old.iter().map(|(_, cell)| tokens(&cell.word.text)));
    let mut ids = HashMap::new();
    let mut id_of = |token: &Token| {
        let fresh = ids.len() as u32;
        *ids.entry(token.text.to_owned()).or_insert(fresh)
    };
    let old_ids = Vec::from_iter(by_word.iter().flatten().map(&mut id_of));
    let new_ids = Vec::from_iter(new.iter().map(&mut id_of));
    let mut ops = Vec::new();
    Aligner::default().align(&old_ids, &new_ids, &mut ops);
    let mut hits = Vec::new();
    let mut position = 0;
    for op in ops {
        hits.extend((op != Op::Insert).then_some((op == Op::Hit).then_some(position)));
        position += usize::from(op != Op::Delete);
    }
    let mut rest = &hits[..];
    let kept = by_word.iter().enumerate().filter_map(|(at, own)| {
        let own = rest.split_off(..own.len())?;
        let first = (*own.first()?)?;
        let is_whole = own.iter().zip(first..).all(|(&hit, at)| hit == Some(at) && (at == first || new[at].joined));
        is_whole.then_some((at, first..first + own.len()))
    });
    kept.collect()
}
