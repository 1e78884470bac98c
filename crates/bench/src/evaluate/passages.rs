//! The passages of a recording on which systems differ most, short enough to read and to play.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use misheard_align::{Aligner, Op};
use misheard_core::disagreement::{Passage, Piece, Version};
use misheard_core::{Normalize, Row, Settings, Transcript, is_unspaced};

use crate::Result;

/// A passage ends at the first word after so many that all systems share.
const WORDS: usize = 30;
/// Or here, where they share none.
const MAX_WORDS: usize = 80;
/// So that one long recording does not fill the list.
const MAX_OF_A_RECORDING: usize = 5;
/// Seconds played before the first word and after the last.
const MARGIN: f64 = 0.5;

/// One system's transcript, word by word.
struct Side<'a> {
    name: &'a str,
    transcript: &'a Transcript,
    ids: Vec<u32>,
    /// Where each word begins in the text, and last where the text ends.
    starts: Vec<usize>,
    /// For each word of the longest transcript and for its end, how many of this one's words come before.
    reached: Vec<usize>,
    /// For each word of the longest, the position of the same word here.
    hits: Vec<Option<usize>>,
}

pub struct Passages<'a> {
    settings: &'a Settings,
    names: &'a [&'a str],
    normalizers: HashMap<Option<String>, Normalize>,
    aligner: Aligner,
}

impl<'a> Passages<'a> {
    pub fn new(settings: &'a Settings, names: &'a [&'a str]) -> Self {
        Self { settings, names, normalizers: HashMap::new(), aligner: Aligner::default() }
    }

    pub fn of(&mut self, row: &Row) -> Result<Vec<Passage>> {
        let own = Some(&row.facts.language).filter(|tag| !tag.is_empty());
        let language = self.settings.language.as_ref().or(own).cloned();
        if !self.normalizers.contains_key(&language) {
            self.normalizers.insert(language.clone(), Normalize::new(&self.settings.text, language.as_deref())?);
        }
        let normalize = self.normalizers.get_mut(&language).expect("it was just made");
        let mut vocabulary = HashMap::new();
        let answered = self.names.iter().zip(&row.hypotheses).filter(|(_, hypothesis)| !hypothesis.missing);
        let mut sides =
            Vec::from_iter(answered.map(|(name, it)| Side::new(name, &it.transcript, normalize, &mut vocabulary)));
        let longest = sides.iter().map(|side| &side.ids).max_by_key(|ids| ids.len()).cloned().unwrap_or_default();
        sides.iter_mut().for_each(|side| side.align(&longest, &mut self.aligner));

        let is_shared = Vec::from_iter((0..longest.len()).map(|at| sides.iter().all(|side| side.hits[at].is_some())));
        let parts = cut(&is_shared);
        let passage = |part: &Range<usize>| passage(&row.id, &sides, part, &is_shared, parts.len() == 1);
        let mut passages = Vec::from_iter(parts.iter().map(passage).filter(|passage| passage.differing > 0));
        passages.sort_by_key(|passage| Reverse(passage.differing));
        passages.truncate(MAX_OF_A_RECORDING);
        Ok(passages)
    }
}

impl<'a> Side<'a> {
    fn new(
        name: &'a str,
        transcript: &'a Transcript,
        normalize: &mut Normalize,
        vocabulary: &mut HashMap<String, u32>,
    ) -> Self {
        let text = &transcript.text;
        let mut side = Self { name, transcript, ids: vec![], starts: vec![], reached: vec![], hits: vec![] };
        let mut add = |word: String, start: usize| {
            let next = vocabulary.len() as u32;
            side.ids.push(*vocabulary.entry(word).or_insert(next));
            side.starts.push(side.starts.last().map_or(0, |&last| start.max(last)));
        };
        for (word, span, _) in normalize.placed_words(text) {
            if !word.contains(is_unspaced) {
                add(word.to_owned(), span.start);
            } else {
                text[span.clone()]
                    .char_indices()
                    .for_each(|(at, it)| add(it.to_lowercase().collect(), span.start + at));
            }
        }
        side.starts.push(text.len());
        side
    }

    fn align(&mut self, longest: &[u32], aligner: &mut Aligner) {
        let mut ops = Vec::new();
        aligner.align(longest, &self.ids, &mut ops);
        let mut own = 0;
        for op in ops {
            if op != Op::Insert {
                self.reached.push(if self.reached.is_empty() { 0 } else { own });
                self.hits.push((op == Op::Hit).then_some(own));
            }
            own += usize::from(op != Op::Delete);
        }
        self.reached.push(own);
    }

    /// When the words of these bytes begin and end.
    fn times(&self, bytes: &Range<usize>) -> Option<[f64; 2]> {
        let overlaps = |span: &Range<usize>| span.start < bytes.end && bytes.start < span.end;
        let words = self.transcript.words.iter().filter(|it| overlaps(&it.span)).map(|it| it.start.zip(it.end));
        let lines = self.transcript.lines.iter().filter(|it| overlaps(&it.span)).map(|it| it.start.zip(it.end));
        let whole = |all: (f64, f64), one: (f64, f64)| (all.0.min(one.0), all.1.max(one.1));
        words.flatten().reduce(whole).or_else(|| lines.flatten().reduce(whole)).map(<[f64; 2]>::from)
    }
}

/// Parts of the longest transcript. The last is never a scrap.
fn cut(is_shared: &[bool]) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, &is_shared_here) in is_shared.iter().enumerate() {
        let is_due = at - start >= if is_shared_here { WORDS } else { MAX_WORDS };
        if is_due && is_shared.len() - at >= WORDS {
            parts.push(start..at);
            start = at;
        }
    }
    parts.push(start..is_shared.len());
    parts
}

fn passage(id: &str, sides: &[Side], part: &Range<usize>, is_shared: &[bool], is_whole: bool) -> Passage {
    let mut passage = Passage { id: id.to_owned(), ..Passage::default() };
    let mut span = None::<[f64; 2]>;
    for side in sides {
        let words = side.reached[part.start]..side.reached[part.end];
        let shared = Vec::from_iter(part.clone().filter(|&at| is_shared[at]).filter_map(|at| side.hits[at]));
        passage.differing = passage.differing.max((words.len() - shared.len()) as u64);
        let mut pieces = Vec::<Piece>::new();
        let mut differs = false;
        for word in words.clone() {
            // One written word can be several, as "can't" is. Only the last of them has the text.
            let text = &side.transcript.text[side.starts[word]..side.starts[word + 1]];
            differs |= !shared.contains(&word);
            match pieces.last_mut() {
                _ if text.is_empty() => continue,
                Some(last) if last.differs == differs => last.text += text,
                _ => pieces.push(Piece { text: text.to_owned(), differs }),
            }
            differs = false;
        }
        if let Some([start, end]) = side.times(&(side.starts[words.start]..side.starts[words.end])) {
            span = Some(span.map_or([start, end], |all| [all[0].min(start), all[1].max(end)]));
        }
        passage.versions.push(Version { system: side.name.to_owned(), pieces });
    }
    let padded = |[start, end]: [f64; 2]| [(start - MARGIN).max(0.0), end + MARGIN];
    passage.span = span.filter(|_| !is_whole).map(|span| padded(span).map(misheard_transcript::to_thousandths));
    passage
}
