//! `misheard._native`: what the Python package in `python/misheard` cannot do fast, or at all, by itself.
//!
//! Long work runs without the GIL, and on threads that end with the call, so that a fork finds none to miss.

mod bench;
mod cells;
mod commands;
mod errors;
mod jiwer;
mod lists;
mod options;
mod report;
mod rows;
mod sampling;
mod scorer;
mod script;
mod train;
mod transcriber;
mod workers;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        bench::run_bench,
        commands::{judge_commands, try_sentences},
        errors::{MisheardWarning, with_keywords},
        jiwer::{align_tokens, count_plain, count_tokens},
        lists::{read_glm, read_lexicon, read_replace, read_terms, read_words, terms_of_cell, usual_columns},
        sampling::{draw_sample, estimate_pool},
        scorer::Scorer,
        script::run_command,
        train::{training_examples, training_samples},
        transcriber::{Recognizer, check_recognizer},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
