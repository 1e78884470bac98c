//! What can be wrong with a row of labels or predictions. The reader adds the file and line.

use misheard_core::commands::{MAX_SLOT_BYTES, MAX_SLOTS, Moment};

use super::slots::SHAPES;
use crate::CellError;
use crate::source::ColumnError;

#[derive(Debug, thiserror::Error)]
pub enum TurnError {
    #[error("no column is named intent{remedy}. The columns are: {columns}")]
    NoIntentColumn { remedy: &'static str, columns: String },
    #[error("no column is named id; choose one with --id-column from: {0}")]
    NoIdColumn(String),
    #[error("several columns are named {0:?}; rename all but one")]
    RepeatedColumn(String),
    #[error("a turn has one text; give {0} once")]
    SeveralTexts(&'static str),
    #[error("the row has no id; fill it in, or choose another column with --id-column")]
    NoId,
    #[error("recordings must list a file for each")]
    Recordings,
    #[error("the label has slots and no intent; give its intent, or remove the slots")]
    SlotsWithoutIntent,
    #[error("the confidence is {0:.60}; give a number from 0 to 1, or a percentage with %")]
    Confidence(String),
    #[error("the decision is {0:?}; write accepted, rejected or no_response")]
    Decision(String),
    #[error("{moment} is {written:.60}; give seconds, or milliseconds in {moment}_ms")]
    Time { moment: Moment, written: String },
    #[error("{end} is before {start}; give all times of a turn on one clock")]
    TimeOrder { start: Moment, end: Moment },
    #[error("the slots are not valid JSON ({0})")]
    SlotsJson(serde_json::Error),
    #[error("{0:?} is not one slot; {SHAPES}")]
    NotOneSlot(String),
    #[error("the slot {0:.60} needs a name and a value; {SHAPES}")]
    IncompleteSlot(String),
    #[error("the span of {0} lies outside the tokens")]
    SlotSpan(String),
    #[error("the slot with the value {0:.60} has no name")]
    UnnamedSlot(String),
    #[error("a turn may have {MAX_SLOTS} slots of {MAX_SLOT_BYTES} bytes each, and no more")]
    SlotLimit,
    #[error("optional_slots must be a list of names")]
    OptionalSlots,
    #[error(transparent)]
    Cell(#[from] CellError),
    #[error(transparent)]
    Column(#[from] ColumnError),
}
