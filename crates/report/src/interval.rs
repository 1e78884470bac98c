//! Which 95% intervals are shown. One that only looks like a finding gives way to the reason why there is none.

use std::fmt;

use misheard_core::summary::{Interval, Resampled, Resampling, Slice};

use crate::words::{NO_FIGURE, percent, signed};

/// How each reason that stands for an interval begins.
pub(crate) const TOO: &str = "too ";
/// Two speakers give one difference, from which no spread can be judged.
const MIN_RESAMPLED: u64 = 3;

/// False if it has no width, or if it reaches from zero across the whole scale.
pub fn is_informative([low, high]: Interval) -> bool {
    low < high && !(low <= 0.0 && high >= 0.0 && high - low >= 1.0)
}

#[derive(Clone, Copy)]
pub(crate) enum Ends {
    Known(Interval),
    TooFewErrors,
    TooFew(Resampled),
    /// It spans the whole scale, for want of speakers or of words.
    TooLittleData,
    Absent,
}

impl Ends {
    pub fn of(interval: Option<Interval>) -> Self {
        Self::judged(interval, None)
    }

    pub fn resampled(interval: Option<Interval>, how: Option<Resampling>) -> Self {
        Self::judged(interval, how.map(|how| (how.of, how.count)))
    }

    pub fn of_slice(slice: &Slice) -> Self {
        let count = if slice.resampled == Some(Resampled::Speakers) { slice.speakers } else { Some(slice.utterances) };
        Self::judged(slice.interval, slice.resampled.zip(count))
    }

    fn judged(interval: Option<Interval>, resampled: Option<(Resampled, u64)>) -> Self {
        match (interval, resampled) {
            (None, _) => Self::Absent,
            (Some([0.0, 0.0]), _) => Self::TooFewErrors,
            (_, Some((of, count))) if count < MIN_RESAMPLED => Self::TooFew(of),
            (Some([low, high]), _) if low == high => Self::Absent,
            (Some(ends), _) if is_informative(ends) => Self::Known(ends),
            _ => Self::TooLittleData,
        }
    }

    pub fn known(self) -> Option<Interval> {
        if let Self::Known(ends) = self { Some(ends) } else { None }
    }

    /// Of a difference, in points. Where it has no width the systems did not differ, whatever their errors.
    pub fn signed(self) -> String {
        match self {
            Self::Known([low, high]) => format!("{} to {}", signed(Some(low)), signed(Some(high))),
            Self::TooFewErrors => NO_FIGURE.into(),
            other => other.to_string(),
        }
    }

    /// To follow a rate in a sentence.
    pub fn in_brackets(self) -> String {
        match self {
            Self::Known(_) => format!(" (95% interval {self})"),
            Self::TooFewErrors | Self::TooFew(_) | Self::TooLittleData => format!(" ({self} for an interval)"),
            Self::Absent => String::new(),
        }
    }
}

impl fmt::Display for Ends {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Known([low, high]) => write!(out, "{:.2}–{}", low * 100.0, percent(high)),
            Self::TooFewErrors => write!(out, "{TOO}few errors"),
            Self::TooFew(of) => write!(out, "{TOO}few {of}"),
            Self::TooLittleData => write!(out, "{TOO}little data"),
            Self::Absent => out.write_str(NO_FIGURE),
        }
    }
}
