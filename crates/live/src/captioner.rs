//! From one connection's audio to entries in the log.

use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;

use misheard_correct::{Corrector, Heard};
use misheard_speech::{Line, Request, Stream, Update, follow};

use crate::Settings;
use crate::edits::amendments;
use crate::fault::{Fault, Result};
use crate::log::{Caption, Status, What};
use crate::room::Room;
use crate::tape::Tape;
use crate::view::Role;

/// Runs until the audio ends.
pub(crate) fn caption(room: &Room, tape: &Tape, settings: &Settings, audio: &Receiver<Vec<f32>>) -> Result<()> {
    room.set_status(Status::Live, "")?;
    let outcome = listen(room, tape, settings, audio);
    let idle = room.set_status(Status::Idle, outcome.as_ref().err().map_or("", |fault| &fault.message));
    outcome.and(idle)
}

fn listen(room: &Room, tape: &Tape, settings: &Settings, audio: &Receiver<Vec<f32>>) -> Result<()> {
    let recording = &room.recording;
    let request =
        Request { language: recording.language.clone(), terms: recording.terms.clone(), ..settings.request.clone() };
    let context = settings.context.clone().filter(|_| recording.context);
    let mut corrector = Corrector::new(&recording.terms, &recording.script, recording.language.as_deref(), context);
    if !recording.script.is_empty() {
        // Finds the place in the script again.
        let earlier = room.see(Role::Host, |view| view.lines());
        earlier[earlier.len().saturating_sub(20)..].iter().for_each(|line| drop(corrector.correct(&heard(line))));
    }
    let mut outcome = Ok(());
    let tell = |update| {
        outcome = record(room, &mut corrector, tape, update);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut stream = Stream::new(&*settings.recognizer, &settings.voice, request);
    let followed = follow(&mut stream, audio, false, tell);
    outcome.and(followed.map_err(Fault::internal))
}

fn heard(line: &Line) -> Vec<Heard<'_>> {
    line.words.iter().map(|word| Heard { text: &word.text, confidence: Some(word.confidence) }).collect()
}

fn record(room: &Room, corrector: &mut Corrector, tape: &Tape, update: Update) -> Result<()> {
    let offset = tape.start;
    let is_behind = room.see(Role::Host, |view| view.folded.status == Status::Behind);
    match update {
        Update::Behind(_) if is_behind => Ok(()),
        Update::Behind(seconds) => room.set_status(
            Status::Behind,
            &format!("{seconds:.0} s of audio or more are waiting; catching up without drafts"),
        ),
        Update::Draft(line) => {
            let caught_up = is_behind.then(|| What::Status { state: Status::Live, message: String::new() });
            room.append(|_| Ok(caught_up.into_iter().chain([What::Draft { line: line.later_by(offset) }]).collect()))
                .map(drop)
        }
        // A line and the layers' changes to it are one write, so a layer never comes after a person.
        Update::Final(line) => {
            tape.flush()?;
            let line = line.later_by(offset);
            let changes = corrector.correct(&heard(&line));
            let script_position = corrector.script_position();
            let appended = room.append(|folded| {
                let amended = amendments(&Caption::new(folded.captions.len(), line.clone()), changes);
                Ok([What::Final { line, script_position }]
                    .into_iter()
                    .chain(amended.into_iter().map(What::Correction))
                    .collect())
            });
            appended.map(drop)
        }
    }
}
