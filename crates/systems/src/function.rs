//! A function of the program that runs the bench, as Python gives them.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use misheard_core::bench::Setup;
use misheard_speech::Abilities;

use crate::input::one_by_one;
use crate::json::from_result;
use crate::{Batch, Input, Mode, Reply, Report, System};

/// Takes a system's name, an input and its 16 kHz samples, and gives the JSON of a result as a worker would.
pub type Functions = Arc<dyn Fn(&str, &Input, &[f32]) -> String + Send + Sync>;

pub struct Function {
    functions: Functions,
    setup: Setup,
    abilities: Abilities,
}

impl Function {
    pub fn new(functions: Functions, name: &str, setup: Setup) -> Self {
        Self { functions, setup, abilities: Abilities { name: name.to_owned(), ..Abilities::default() } }
    }
}

impl System for Function {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn setup(&self, _: Mode) -> Setup {
        self.setup.clone()
    }

    fn transcribe(&self, batch: Batch<'_>, _: Mode, report: Report<'_>) -> ControlFlow<()> {
        one_by_one(batch, report, |input, samples| {
            let started = Instant::now();
            let result = (self.functions)(&self.abilities.name, input, samples);
            Reply { work: started.elapsed().as_secs_f64(), ..from_result(&result) }
        })
    }
}
