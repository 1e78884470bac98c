//! The kinds of system that hear audio. None of them fails a run: a failure is a [`Reply`].

mod local;
mod program;
mod reply;
mod server;
pub mod stored;
mod tether;

use anyhow::Result;
use misheard_core::bench::Setup;
use misheard_engine::Downloads;
use misheard_speech::Request;
use serde_json::Value;

use crate::hearing::{Manner, Reply};
use crate::plan::{Kind, System};

/// The most bytes that a server or a command may answer with.
const LARGEST_REPLY: usize = 16 << 20;

pub trait Listener {
    /// What decides its words. A hearing with other settings is done again.
    fn settings(&self, manner: Manner) -> Setup;

    /// Refuses, before any work, what `hear` would.
    fn check(&self, _: &Request) -> Result<(), String> {
        Ok(())
    }

    fn hear(&self, id: &str, samples: &[f32], request: Request, manner: Manner) -> Reply;
}

/// `None` for stored outputs.
pub fn prepare<'a>(
    system: &'a System,
    threads: usize,
    downloads: &Downloads,
) -> Result<Option<Box<dyn Listener + 'a>>> {
    let at_system = |error| system.place.fault(error);
    let setup = setup_of(&system.identity);
    Ok(Some(match &system.kind {
        Kind::Local(local) => Box::new(local::Model::load(local, setup, threads, downloads)?),
        Kind::Server(server) => Box::new(server::Client::new(server, setup).map_err(at_system)?),
        Kind::Program(program) => {
            Box::new(program::Runner::new(program, setup, system.place.folder()).map_err(at_system)?)
        }
        Kind::Stored(_) => return Ok(None),
    }))
}

/// The members of an object that say anything, as text.
pub fn setup_of(object: &Value) -> Setup {
    let members = object.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null() && *value != "");
    members
        .map(|(name, value)| (name.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
        .collect()
}
