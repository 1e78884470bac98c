//! Terminal and HTML views of a result. Nothing here touches a file.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]

mod bench;
mod commands;
mod estimate;
mod html;
mod interval;
mod layout;
mod notebook;
mod sections;
mod split;
mod tables;
mod terminal;
mod words;

pub use bench::{
    bench_notebook, bench_terminal, compared_commands_html, compared_commands_sheets, compared_terminal,
    dry_run_terminal,
};
pub use commands::{
    TurnsShown, command_gate_failures, commands_html, commands_notebook, commands_terminal, trial_terminal,
};
pub use estimate::{estimate_html, estimate_notebook, estimate_terminal, next_in_words, sample_terminal};
pub use html::HtmlReport;
pub use interval::is_informative;
pub use notebook::notebook;
pub use sections::{gate_failures, gate_warnings};
pub use split::terminal_split;
#[cfg(feature = "xlsx")]
pub use tables::workbook;
pub use tables::{Sheet, sheets};
pub use terminal::{aligned_row, terminal, terminal_audit};
pub use words::frozen_in_words;
