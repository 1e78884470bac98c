//! What a file has lost, in words. Times are in seconds.

use std::fmt;

use crate::error::Cause;

/// The others are summed.
const MAX_LISTED: usize = 5;

pub(crate) enum Loss {
    /// How much is missing, if the file says how long it should be.
    EndsEarly(Option<f64>),
    Missing(f64),
    /// Bytes that are no audio, and the time that they would fill.
    Junk(f64),
    Undecodable(f64, Cause),
    Unreadable(symphonia::core::errors::Error),
    Ffmpeg(String),
}

#[derive(Default)]
pub(crate) struct Damage {
    listed: Vec<(f64, Loss)>,
    others: usize,
    seconds_of_others: f64,
}

impl Damage {
    pub fn add(&mut self, time: f64, loss: Loss) {
        match loss {
            Loss::Missing(seconds) | Loss::Junk(seconds) | Loss::Undecodable(seconds, _)
                if self.listed.len() >= MAX_LISTED =>
            {
                self.others += 1;
                self.seconds_of_others += seconds;
            }
            Loss::EndsEarly(Some(seconds)) if self.listed.len() >= 2 * MAX_LISTED => {
                self.others += 1;
                self.seconds_of_others += seconds;
            }
            _ => self.listed.push((time, loss)),
        }
    }

    pub fn describe(&self) -> Option<String> {
        let mut parts: Vec<_> = self.listed.iter().map(|(time, loss)| loss.describe(*time)).collect();
        if self.others > 0 {
            parts.push(format!("{} are lost in {} more places", Seconds(self.seconds_of_others), self.others));
        }
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

impl Loss {
    fn describe(&self, time: f64) -> String {
        match self {
            Self::EndsEarly(Some(missing)) => {
                format!("it ends after {time:.1} s of the {:.1} s that it declares", time + missing)
            }
            Self::EndsEarly(None) => format!("it is cut short after {time:.1} s"),
            Self::Missing(seconds) => format!("{} are missing at {time:.1} s", Seconds(*seconds)),
            Self::Junk(seconds) => format!("it breaks off at {time:.1} s, and {} or more are lost", Seconds(*seconds)),
            Self::Undecodable(seconds, cause) => {
                format!("{} cannot be decoded at {time:.1} s ({cause})", Seconds(*seconds))
            }
            Self::Unreadable(error) => format!("it cannot be read past {time:.1} s ({error})"),
            Self::Ffmpeg(message) => format!("ffmpeg gave {time:.1} s of it, and reports: {message}"),
        }
    }
}

/// A short loss does not show as 0.0 s.
struct Seconds(f64);

impl fmt::Display for Seconds {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.*} s", if self.0 < 0.1 { 2 } else { 1 }, self.0)
    }
}
