//! Reads transcripts from files and pairs them into rows.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs)]

mod audio_index;
mod channels;
#[cfg(feature = "audio")]
mod clip_audio;
mod clips;
mod commands;
mod contents;
mod detect;
mod error;
mod format;
mod further_columns;
mod input;
mod joined;
mod lines;
mod lists;
mod manifest;
mod memory;
mod meta;
mod metadata;
mod options;
mod pair;
mod progress;
mod prompts;
mod source;
mod systems;
mod table;
mod terms;
mod training;
mod transcripts;

pub use audio_index::AudioIndex;
pub use channels::Channel;
pub use clips::{Clip, lacks_column, read_clips};
pub use commands::{
    CommandOptions, Response, TableInput, TurnError, Understand, read_commands, read_labels, read_responses,
};
pub use contents::{Contents, Digests, Part, digest_of_all};
pub use error::{Error, Tally};
pub use format::{Format, is_stdin, label};
pub use further_columns::read_further_columns;
pub use input::{Input, InputReport};
pub use joined::{JoinedTable, has_column};
pub use lines::Lines;
pub use lists::{read_glm, read_lexicon, read_replacements, read_word_kinds};
pub use manifest::Manifest;
pub use memory::{terms_of_cell, transcript_of_segments, usual_columns};
pub use metadata::Metadata;
pub use options::{InputOptions, RepeatedIds};
pub use progress::Progress;
pub use prompts::{Prompt, read_prompts};
pub use source::cells::CellError;
pub use systems::{name_systems, rename as rename_systems};
pub use table::names::remedy_for_column;
pub use terms::read_terms;
pub use training::{MarkedRows, Training};
pub use transcripts::{StoredRow, read_transcripts, read_transcripts_of};
