//! From one connection's audio to entries in the log.

use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;

use misheard_correct::{Corrector, HypothesisWord};
use misheard_speech::{Line, Request, Stream, Update, follow};

use crate::Settings;
use crate::audio_writer::AudioWriter;
use crate::edits::amendments;
use crate::error::{ApiError, Result};
use crate::log::{Caption, EntryKind, Status};
use crate::session::Session;
use crate::view::Role;

/// Runs until the audio ends.
pub(crate) fn caption(
    session: &Session,
    writer: &AudioWriter,
    settings: &Settings,
    audio: &Receiver<Vec<f32>>,
) -> Result<()> {
    session.set_status(Status::Live, "")?;
    let outcome = transcribe(session, writer, settings, audio);
    let idle = session.set_status(Status::Idle, outcome.as_ref().err().map_or("", |error| &error.message));
    outcome.and(idle)
}

fn transcribe(session: &Session, writer: &AudioWriter, settings: &Settings, audio: &Receiver<Vec<f32>>) -> Result<()> {
    let recording = &session.recording;
    let request =
        Request { language: recording.language.clone(), terms: recording.terms.clone(), ..settings.request.clone() };
    let context = settings.context.clone().filter(|_| recording.context);
    let mut corrector = Corrector::new(&recording.terms, &recording.script, recording.language.as_deref(), context);
    if !recording.script.is_empty() {
        // Finds the position in the script again.
        let earlier = session.with_view(Role::Host, |view| view.lines());
        earlier[earlier.len().saturating_sub(20)..].iter().for_each(|line| drop(corrector.correct(&words_of(line))));
    }
    let mut outcome = Ok(());
    let tell = |update| {
        outcome = record(session, &mut corrector, writer, update);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut stream = Stream::new(&*settings.recognizer, &settings.voice, request).map_err(ApiError::internal)?;
    let followed = follow(&mut stream, audio, false, tell);
    outcome.and(followed.map_err(ApiError::internal))
}

fn words_of(line: &Line) -> Vec<HypothesisWord<'_>> {
    line.words.iter().map(|word| HypothesisWord { text: &word.text, confidence: Some(word.confidence) }).collect()
}

fn record(session: &Session, corrector: &mut Corrector, writer: &AudioWriter, update: Update) -> Result<()> {
    let offset = writer.start;
    let is_behind = session.with_view(Role::Host, |view| view.log.status == Status::Behind);
    match update {
        Update::Behind(_) if is_behind => Ok(()),
        Update::Behind(seconds) => session.set_status(
            Status::Behind,
            &format!("{seconds:.0} s of audio or more are waiting; catching up without drafts"),
        ),
        Update::Draft(line) => {
            let caught_up = is_behind.then(|| EntryKind::Status { state: Status::Live, message: String::new() });
            session
                .append(|_| {
                    Ok(caught_up.into_iter().chain([EntryKind::Draft { line: line.later_by(offset) }]).collect())
                })
                .map(drop)
        }
        // A line and the layers' changes to it are one write, so a layer never comes after a person.
        Update::Final(line) => {
            writer.flush()?;
            let line = line.later_by(offset);
            let changes = corrector.correct(&words_of(&line));
            let script_position = corrector.script_position();
            let appended = session.append(|log| {
                let amended = amendments(&Caption::new(log.captions.len(), line.clone()), changes);
                Ok([EntryKind::Final { line, script_position }]
                    .into_iter()
                    .chain(amended.into_iter().map(EntryKind::Correction))
                    .collect())
            });
            appended.map(drop)
        }
    }
}
