//! All that one side holds, gathered by recording.

use std::collections::{BTreeSet, HashMap};

use misheard_core::Transcript;

use crate::error::quote;
use crate::formats::{check_order, ctm, elan, nlp, rttm, stm, subtitles, textgrid, turns};
use crate::segment::{Item, Segment, drop_odd_confidences};
use crate::{Cause, Markup, ParseError, Rewriter, channels, json, locate};

const AUDIO_ENDINGS: [&str; 9] = ["wav", "flac", "mp3", "m4a", "mp4", "ogg", "opus", "sph", "webm"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimedFormat {
    Stm,
    Ctm,
    Seglst,
    Srt,
    Vtt,
    Nlp,
    Rttm,
    TextGrid,
    Elan,
    /// Text whose lines start with times or speakers.
    Turns,
    /// A recogniser's reply or SegLST, told by its shape.
    Json,
}

/// The texts of the files that lie beside an `.nlp` file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sidecars<'a> {
    /// `ID.wer_tag.json`
    pub entity_tags: Option<&'a str>,
    /// `ID.norm.json`
    pub spoken_forms: Option<&'a str>,
}

/// A row of a table of segments, with times in seconds.
#[derive(Clone, Debug, Default)]
pub struct TimedText {
    /// Its line in the file.
    pub line: usize,
    /// Empty where the file is one recording.
    pub recording: String,
    pub speaker: String,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub text: String,
    pub columns: Vec<(String, String)>,
}

/// How a format divides a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    /// Segments that take a CTM's words by time.
    Stm,
    /// Segments that can be rows.
    Segments,
    /// Timed words. Each segment is a run of words on one channel.
    Words,
    /// One running text.
    Whole,
}

/// What a reader found in one file.
pub(crate) struct Parsed {
    pub format: &'static str,
    pub cut: Cut,
    pub content: Content,
    pub notes: Vec<String>,
}

pub(crate) enum Content {
    /// One recording, which takes the file's name.
    Unnamed(Vec<Segment>),
    /// Each segment with the name of its recording.
    Named(Vec<(String, Segment)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Recording {
    pub name: String,
    pub named_after_file: bool,
    pub cut: Cut,
    pub segments: Vec<Segment>,
    /// The last file that added to it.
    file: usize,
}

impl Recording {
    pub fn channels(&self) -> BTreeSet<String> {
        self.segments.iter().map(Segment::channel_key).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Recordings {
    pub(crate) list: Vec<Recording>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
    places: HashMap<String, usize>,
    files: usize,
}

impl Recordings {
    /// Adds a file and says what it was. `name` names the recording where the format does not.
    pub fn read(
        &mut self,
        format: TimedFormat,
        name: &str,
        text: &str,
        sidecars: Sidecars<'_>,
        markup: Markup,
    ) -> Result<&'static str, ParseError> {
        let text = text.trim_start_matches('\u{feff}');
        let parsed = match format {
            TimedFormat::Stm => stm::read(text, markup)?,
            TimedFormat::Ctm => ctm::read(text)?,
            TimedFormat::Srt => subtitles::read(text, subtitles::Dialect::Srt, markup)?,
            TimedFormat::Vtt => subtitles::read(text, subtitles::Dialect::Vtt, markup)?,
            TimedFormat::Nlp => nlp::read(text, sidecars)?,
            TimedFormat::Seglst | TimedFormat::Json => json::read(text, markup)?,
            TimedFormat::Rttm => rttm::read(text)?,
            TimedFormat::TextGrid => textgrid::read(text, markup)?,
            TimedFormat::Elan => elan::read(text, markup)?,
            TimedFormat::Turns => turns::read(text, markup)?,
        };
        self.add_file(name, parsed, markup)
    }

    /// Adds the rows of a table. `name` names the recording where they do not.
    pub fn add_table(&mut self, name: &str, rows: Vec<TimedText>, markup: Markup) -> Result<(), ParseError> {
        let mut segments = Vec::new();
        for TimedText { line, recording, speaker, start, end, text, columns } in rows {
            start
                .zip(end)
                .map_or(Ok(()), |(start, end)| check_order(start, end))
                .map_err(|cause| ParseError::at(line, cause))?;
            let items = vec![Item::text(&text, markup).map_err(|cause| ParseError::at(line, cause))?];
            segments.push((recording, Segment { speaker, start, end, items, columns, ..Segment::default() }));
        }
        let content = match segments.iter().all(|(recording, _)| recording.is_empty()) {
            true => Content::Unnamed(segments.into_iter().map(|(_, segment)| segment).collect()),
            false => Content::Named(segments),
        };
        self.add_file(name, Parsed { format: "table", cut: Cut::Segments, content, notes: Vec::new() }, markup)
            .map(drop)
    }

    /// The name by which a GLM's sections know this side's format.
    pub fn nist_format(&self) -> &'static str {
        let all_are = |cut| self.list.iter().all(|recording| recording.cut == cut);
        [(Cut::Words, "ctm"), (Cut::Stm, "stm")].into_iter().find(|(cut, _)| all_are(*cut)).map_or("txt", |pair| pair.1)
    }

    /// Rewrites a CTM's words before they are placed, since the parts of one may fall to different segments.
    pub fn rewrite_words(&mut self, rewriter: &Rewriter) {
        for segment in self.list.iter_mut().flat_map(|recording| &mut recording.segments) {
            segment.items = segment.items.drain(..).flat_map(|item| rewriter.rewrite_item(item)).collect();
        }
    }

    fn add_file(&mut self, name: &str, parsed: Parsed, markup: Markup) -> Result<&'static str, ParseError> {
        let Parsed { format, cut, mut content, mut notes } = parsed;
        if let Content::Unnamed(segments) = &content {
            self.warnings.extend(channels::same_speech(segments).map(|warning| format!("{name}: {warning}")));
        }
        let mut segments: Vec<_> = match &mut content {
            Content::Unnamed(segments) => segments.iter_mut().collect(),
            Content::Named(segments) => segments.iter_mut().map(|(_, segment)| segment).collect(),
        };
        for token in segments.iter_mut().flat_map(|segment| segment.tokens_mut()) {
            token.optional = markup.is_optional(&token.text);
        }
        let dropped = drop_odd_confidences(&mut segments);
        if dropped > 0 {
            notes.push(format!("confidences that are not on a scale of 0 to 1 are dropped: {dropped}"));
        }
        self.notes.extend(notes.iter().map(|note| format!("{name}: {note}")));
        self.files += 1;
        match content {
            Content::Unnamed(segments) => self.add_new(name, true, cut, segments)?,
            Content::Named(segments) => {
                segments.into_iter().try_for_each(|(id, segment)| self.add(&id, cut, segment))?
            }
        }
        Ok(format)
    }

    /// Adds a text as a whole recording, so that a plain side can face a timed one.
    pub fn add_text(&mut self, id: &str, transcript: Transcript) -> Result<(), ParseError> {
        self.add_new(id, true, Cut::Whole, locate::take_apart(transcript))
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.places.get(&key(name)).copied()
    }

    fn add_new(
        &mut self,
        name: &str,
        named_after_file: bool,
        cut: Cut,
        segments: Vec<Segment>,
    ) -> Result<(), ParseError> {
        if self.place(name).is_some() {
            return Err(ParseError::new(Cause::RepeatedRecording(quote(name))));
        }
        self.places.insert(key(name), self.list.len());
        self.list.push(Recording { name: name.to_owned(), named_after_file, cut, segments, file: self.files });
        Ok(())
    }

    fn add(&mut self, name: &str, cut: Cut, segment: Segment) -> Result<(), ParseError> {
        let known = self.place(name).map(|place| &mut self.list[place]);
        let Some(recording) = known.filter(|known| known.cut == cut && !known.named_after_file) else {
            return self.add_new(name, false, cut, vec![segment]);
        };
        if std::mem::replace(&mut recording.file, self.files) != self.files {
            self.notes.push(format!("the recording {} is spread over several files, which are joined", quote(name)));
        }
        recording.segments.push(segment);
        Ok(())
    }
}

/// Tools name their output `call.json` or `call.wav.json`, and sclite ignores letter case.
fn key(name: &str) -> String {
    let name = name.to_lowercase();
    match name.rsplit_once('.') {
        Some((stem, ending)) if AUDIO_ENDINGS.contains(&ending) => stem.to_owned(),
        _ => name,
    }
}
