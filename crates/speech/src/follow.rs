//! Runs a [`Stream`] on audio as it arrives.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, TryRecvError};

use crate::{Error, Stream, Update};

/// Until the sender is gone and all is final, or `report` breaks off.
/// With `in_step`, audio waits for the recogniser, so that the result does not depend on the machine's speed.
pub fn follow(
    stream: &mut Stream,
    audio: &Receiver<Vec<f32>>,
    in_step: bool,
    mut report: impl FnMut(Update) -> ControlFlow<()>,
) -> Result<(), Error> {
    let mut has_ended = false;
    loop {
        while !(has_ended || stream.is_full() || in_step && stream.is_due()) {
            let piece = if stream.is_due() { audio.try_recv() } else { audio.recv().map_err(TryRecvError::from) };
            match piece {
                Ok(samples) => stream.push(&samples)?,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    stream.end()?;
                    has_ended = true;
                }
            }
        }
        if (has_ended && !stream.is_due()) || stream.step()?.into_iter().try_for_each(&mut report).is_break() {
            return Ok(());
        }
    }
}
