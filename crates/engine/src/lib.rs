//! The settings of the recogniser, and loading it. They are declared once, as flags; a plan's tables and Python's
//! keywords are read as the same flags.
#![doc(hidden)]
#![allow(missing_docs)]

mod options;
mod parse;

pub use misheard_models::Downloads;
pub use options::{
    ContextOptions, Engine, EngineOptions, LIVE_MODEL, USUAL_MODEL, load_context, thread_count, thread_pool,
};
pub use parse::{BadSetting, from_settings, one_of, setting_names, within};
