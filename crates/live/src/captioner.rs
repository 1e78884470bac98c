//! From a recording's audio to entries in its log. It goes on from the last final word, whatever stopped it there.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, PoisonError};

use misheard_audio::from_pcm;
use misheard_speech::{Line, Request, Stream, Update, Word};

use crate::error::{ApiError, Result};
use crate::layers::Layers;
use crate::log::{Caption, EntryKind, LineKind, Log, Phase, Status};
use crate::server::{App, Settings};
use crate::session::Session;
use crate::track::{Next, bytes_in, seconds};

/// Seconds of final words that the recogniser is given again when it goes on in the middle of speech.
const CONTEXT_SECONDS: f64 = 6.0;
const MAX_PAUSE_AFTER_CONTEXT: f64 = 1.0;
/// A stopping server leaves a backlog of more seconds to its next start.
const MAX_BACKLOG_AT_STOP: f64 = 5.0;

/// Starts the recording's captioner on a thread of its own, unless it is running.
pub(crate) fn start(app: &Arc<App>, session: &Arc<Session>) {
    if !session.track.claim_captioner() {
        return;
    }
    let own_app = Arc::clone(app);
    let session = Arc::clone(session);
    let thread = std::thread::spawn(move || {
        let outcome = catch_unwind(AssertUnwindSafe(|| run(&own_app, &session)));
        if let Err(error) = outcome.unwrap_or_else(|_| Err(ApiError::internal("the recogniser failed"))) {
            session.track.fail_captioner(error.message);
        }
    });
    let mut threads = app.captioners.lock().unwrap_or_else(PoisonError::into_inner);
    threads.retain(|thread| !thread.is_finished());
    threads.push(thread);
}

fn run(app: &App, session: &Session) -> Result<()> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(app.settings.threads);
    threads.build().map_err(ApiError::internal)?.install(|| {
        let position = session.store.captioned_bytes(&session.id)?.max(bytes_in(session.with_log(captioned_until)));
        let layers = session.with_log(|log| Layers::new(log, app.settings.context.as_ref()));
        let mut captioner = Captioner { app, session, layers, position: position.min(session.track.length()) };
        loop {
            captioner.caption_to_an_end()?;
            session.store.set_captioned_bytes(&session.id, captioner.position)?;
            if session.track.release_captioner(captioner.position) {
                return Ok(());
            }
        }
    })
}

/// In seconds. A gap is written after the words of its pass, even where it lies before them.
fn captioned_until(log: &Log) -> f64 {
    let is_own = |caption: &&Caption| matches!(caption.kind, LineKind::Recognized | LineKind::Unrecognized);
    log.captions.iter().filter(is_own).map(|caption| caption.hypothesis.end).fold(0.0, f64::max)
}

/// What the recogniser is asked for. One that cannot favour terms leaves them to the layers.
pub(crate) fn request(settings: &Settings, language: Option<String>, terms: &[String]) -> Request {
    let terms = if settings.recognizer.abilities().biasing { terms.to_vec() } else { Vec::new() };
    Request { language, terms, ..settings.request.clone() }
}

struct Captioner<'a> {
    app: &'a App,
    session: &'a Session,
    layers: Layers,
    /// The next byte of audio to read.
    position: i64,
}

impl Captioner<'_> {
    /// Until the source ends, and all its words are final.
    fn caption_to_an_end(&mut self) -> Result<()> {
        let settings = &self.app.settings;
        let session = self.session;
        let current_request = |log: &Log| request(settings, log.recording.language.clone(), &log.recording.terms);
        let mut stream = Stream::new(&*settings.recognizer, &settings.voice, session.with_log(current_request))
            .map_err(ApiError::internal)?;
        let offset = self.give_context(&mut stream)?;
        let mut has_ended = false;
        loop {
            while !(has_ended || stream.is_full()) {
                match session.track.read(self.position, !stream.is_due(), self.app.shutdown.has_begun())? {
                    Next::Samples(samples) => {
                        self.position += 2 * samples.len() as i64;
                        stream.push(&samples).map_err(ApiError::internal)?;
                    }
                    Next::NothingYet if stream.is_due() => break,
                    Next::NothingYet => {}
                    Next::End => {
                        stream.end().map_err(ApiError::internal)?;
                        has_ended = true;
                    }
                }
            }
            if has_ended && !stream.is_due() {
                return session.track.flush().map(drop);
            }
            if self.app.shutdown.has_begun() && seconds(session.track.length() - self.position) > MAX_BACKLOG_AT_STOP {
                return Err(ApiError::internal("the server is stopping, and will caption the rest at its next start"));
            }
            stream.set_terms(session.with_log(current_request).terms);
            let updates = stream.step().map_err(ApiError::internal)?;
            self.record(updates, &mut stream, offset)?;
        }
    }

    /// Gives the second of the recording at which the stream starts.
    fn give_context(&self, stream: &mut Stream) -> Result<f64> {
        let now = seconds(self.position);
        let mut words: Vec<Word> = self.session.with_log(|log| {
            let latest_first = log.recognized().rev().flat_map(|caption| caption.hypothesis.words.iter().rev());
            latest_first.take_while(|word| now - word.start < CONTEXT_SECONDS).cloned().collect()
        });
        words.reverse();
        if words.last().is_none_or(|last| now - last.end > MAX_PAUSE_AFTER_CONTEXT) {
            return Ok(now);
        }
        let first = bytes_in(words[0].start).min(self.position);
        let length = (self.position - first) as usize;
        let mut pcm = Vec::new();
        while pcm.len() < length {
            pcm.extend(self.session.store.audio(&self.session.id, first + pcm.len() as i64)?);
        }
        let words = Line::new(words).later_by(-seconds(first)).words;
        stream.resume(&from_pcm(&pcm[..length]), words).map_err(ApiError::internal)?;
        Ok(seconds(first))
    }

    /// One pass is one write, so the layers' changes to a new line never come after a person's.
    fn record(&mut self, updates: Vec<Update>, stream: &mut Stream, offset: f64) -> Result<()> {
        let gaps = stream.take_gaps();
        if !gaps.is_empty() || updates.iter().any(|update| matches!(update, Update::Final(_))) {
            self.session.track.flush()?;
        }
        let layers = &mut self.layers;
        let context = self.app.settings.context.as_ref();
        let appended = self.session.append(|log| {
            if layers.is_outdated(log) {
                *layers = Layers::new(log, context);
            }
            let language = stream.language().filter(|_| log.recording.language.is_none()).map(str::to_owned);
            let mut entries = Vec::new();
            let mut fresh = Vec::new();
            let mut draft = None;
            for update in updates {
                match update {
                    Update::Behind(seconds) if log.status == Status::Live => {
                        let message =
                            format!("{seconds:.0} s of audio or more are waiting; catching up without drafts");
                        entries.push(EntryKind::Status { state: Status::Behind, phase: Some(Phase::Live), message });
                    }
                    Update::Behind(_) => {}
                    // Nobody is speaking into a recording that is idle, and its draft would stay on show.
                    Update::Draft(line) => draft = (log.status != Status::Idle).then(|| line.later_by(offset)),
                    Update::Final(line) => {
                        // As stored, so that the layers give the same from an export.
                        let line = line.later_by(offset).rounded();
                        let caption = Caption::new(log.captions.len() + fresh.len(), line.clone());
                        layers.add(&caption, true);
                        fresh.push(caption);
                        entries.push(EntryKind::Final {
                            line,
                            script_position: layers.script_position(None),
                            line_kind: LineKind::Recognized,
                            language: language.clone(),
                        });
                    }
                }
            }
            if !fresh.is_empty() {
                entries.extend(layers.amend(log, &fresh).into_iter().map(EntryKind::Correction));
            }
            let gap = |gap: std::ops::Range<f64>| gap.start + offset..gap.end + offset;
            entries.extend(gaps.into_iter().map(|span| EntryKind::blank_line(LineKind::Unrecognized, gap(span))));
            if let Some(line) = draft {
                if log.status == Status::Behind {
                    entries.push(EntryKind::status(Phase::Live, ""));
                }
                entries.push(EntryKind::Draft { script_position: layers.script_position(Some(&line)), line });
            }
            Ok(entries)
        });
        appended.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{enter, line};

    #[test]
    fn captioning_goes_on_after_the_latest_speech_whichever_line_was_written_last() {
        let mut log = Log::default();
        assert_eq!(captioned_until(&log), 0.0);
        enter(&mut log, EntryKind::recognized(line("one two").later_by(3.0)));
        for (kind, span) in
            [(LineKind::Unrecognized, 0.0..3.0), (LineKind::Added, 1.0..1.0), (LineKind::Lost, 9.0..9.0)]
        {
            enter(&mut log, EntryKind::blank_line(kind, span));
            assert_eq!(captioned_until(&log), 5.0);
        }
        enter(&mut log, EntryKind::blank_line(LineKind::Unrecognized, 5.0..7.0));
        assert_eq!(captioned_until(&log), 7.0);
    }
}
