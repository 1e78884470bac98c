//! Finds the hypotheses of each reference row.

mod by_id;
mod by_position;
mod ids;
mod repeats;

pub(crate) use self::by_id::ById;
pub(crate) use self::by_position::ByPosition;
pub(crate) use self::ids::{IdSet, Keys, duplicate};
pub(crate) use self::repeats::keep_one;
