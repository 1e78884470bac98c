//! Samples are drawn many times from pools whose references are all known.

mod corpora;
mod cutting;
mod designs;
mod simulation;
mod synthetic;
