//! From one connection's audio to entries in the log.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;

use misheard_audio::{RATE, to_pcm};
use misheard_correct::{Corrector, Heard};
use misheard_speech::{Line, Request, Stream, Update, follow};

use crate::Settings;
use crate::edits::amendments;
use crate::fault::{Fault, Result};
use crate::log::{Caption, Status, What};
use crate::room::Room;
use crate::view::Role;

pub(crate) const BYTES_A_SECOND: i64 = 2 * RATE as i64;
const MOST_HOURS: i64 = 12;

/// Audio is written once a second, and before any line that was heard in it.
struct Tape<'a> {
    room: &'a Room,
    stored: i64,
    waiting: Vec<u8>,
}

impl Tape<'_> {
    fn add(&mut self, samples: &[f32]) -> Result<()> {
        if self.stored > MOST_HOURS * 3600 * BYTES_A_SECOND {
            return Err(Fault::bad(format!("a recording holds up to {MOST_HOURS} hours; start another")));
        }
        self.waiting.extend(to_pcm(samples));
        if self.waiting.len() as i64 >= BYTES_A_SECOND { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if !self.waiting.is_empty() {
            self.room.store.add_audio(&self.room.recording.id, self.stored, &self.waiting)?;
            self.stored += std::mem::take(&mut self.waiting).len() as i64;
        }
        Ok(())
    }
}

/// Runs until the audio ends. A later connection goes on where the stored audio stops.
pub(crate) fn caption(room: &Room, settings: &Settings, audio: &Receiver<Vec<f32>>) -> Result<()> {
    room.set_status(Status::Live, "")?;
    let outcome = listen(room, settings, audio);
    let idle = room.set_status(Status::Idle, outcome.as_ref().err().map_or("", |fault| &fault.message));
    outcome.and(idle)
}

fn listen(room: &Room, settings: &Settings, audio: &Receiver<Vec<f32>>) -> Result<()> {
    let (recording, stored) = (&room.recording, room.store.audio_bytes(&room.recording.id)?);
    let request =
        Request { language: recording.language.clone(), terms: recording.terms.clone(), ..settings.request.clone() };
    let context = settings.context.clone().filter(|_| recording.context);
    let mut corrector = Corrector::new(&recording.terms, &recording.script, recording.language.as_deref(), context);
    if !recording.script.is_empty() {
        // Finds the place in the script again.
        let earlier = room.see(Role::Host, |view| view.lines());
        earlier[earlier.len().saturating_sub(20)..].iter().for_each(|line| drop(corrector.correct(&heard(line))));
    }
    let (tape, mut outcome) = (RefCell::new(Tape { room, stored, waiting: Vec::new() }), Ok(()));
    let tell = |update| {
        outcome = record(room, &mut corrector, &mut tape.borrow_mut(), update, stored as f64 / BYTES_A_SECOND as f64);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut stream = Stream::new(&*settings.recognizer, &settings.voice, request);
    let followed = follow(
        &mut stream,
        audio,
        false,
        |samples| tape.borrow_mut().add(samples).map_err(|fault| fault.message),
        tell,
    );
    outcome.and(followed.map_err(Fault::internal)).and(tape.borrow_mut().flush())
}

fn heard(line: &Line) -> Vec<Heard<'_>> {
    line.words.iter().map(|word| Heard { text: &word.text, confidence: Some(word.confidence) }).collect()
}

fn record(room: &Room, corrector: &mut Corrector, tape: &mut Tape, update: Update, offset: f64) -> Result<()> {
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
            let (changes, script_position) = (corrector.correct(&heard(&line)), corrector.script_position());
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
