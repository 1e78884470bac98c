//! Whatever turns audio into transcripts or commands, behind one trait. A system never fails a run: what goes wrong
//! with a recording is a [`Reply`] too.
#![doc(hidden)]
#![allow(missing_docs)]

mod dispatch;
mod function;
mod input;
mod json;
mod key;
mod local;
mod process_group;
mod program;
mod reply;
mod server;
mod stored;
mod vendor;
mod worker;

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

pub use dispatch::{Event, dispatch};
pub use function::{Function, Functions};
pub use input::{Input, Source};
pub use local::LocalModel;
use misheard_core::bench::Setup;
use misheard_speech::{Abilities, Request};
pub use program::{Program, ProgramSettings};
pub use reply::{Command, Decision, Reply, Update};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use server::{Server, ServerSettings};
pub use stored::{References, StoredOutputs};
pub use url::Url;
pub use vendor::{SettingsError, Vendor, VendorName, VendorSettings};
pub use worker::{MAX_BATCH, Transformers, Worker, WorkerProgram, WorkerSettings};

/// The most that a server or a command may answer with.
const MAX_REPLY_BYTES: usize = 16 << 20;
/// How often a system that waits for another process asks whether to go on.
const HEARTBEAT: Duration = Duration::from_millis(100);

/// Several threads may ask it at once.
pub trait System: Send + Sync {
    fn abilities(&self) -> &Abilities;

    /// What decides its words. A stored reply with another setup is not reused.
    fn setup(&self, mode: Mode) -> Setup;

    /// Refuses, before any work, what `transcribe` would.
    fn check(&self, request: &Request) -> Result<(), Error> {
        Ok(self.abilities().check(request)?)
    }

    /// What `transcribe` would do with `input`. It asks nobody.
    fn remaining(&self, _input: &Input) -> Remaining {
        Remaining::Send
    }

    /// `message` without this system's key.
    fn hide_key(&self, message: String) -> String {
        message
    }

    /// Does what is not to be timed, unless `report` breaks off. Gives the number of inputs that it wants at a time.
    fn load(&self, _report: Report<'_>) -> Result<ControlFlow<(), usize>, Error> {
        Ok(ControlFlow::Continue(1))
    }

    /// Frees what `load` took, such as a GPU's memory.
    fn unload(&self) {}

    /// Reports a reply to each input, in order, until `report` breaks off. It takes as many at a time as it gains from.
    fn transcribe(&self, batch: Batch<'_>, mode: Mode, report: Report<'_>) -> ControlFlow<()>;

    /// All the replies at once.
    fn replies(&self, batch: Batch<'_>, mode: Mode) -> Vec<Reply> {
        let mut replies = Vec::new();
        let _ = self.transcribe(batch, mode, &mut |progress| {
            if let Progress::Reply(reply) = progress {
                replies.push(*reply);
            }
            ControlFlow::Continue(())
        });
        replies
    }
}

pub type Batch<'a> = &'a mut (dyn Iterator<Item = Input> + Send);
pub type Report<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

pub enum Progress {
    /// So many more seconds of audio are done, where the system tells. A system that waits sends 0 now and then.
    Seconds(f64),
    Reply(Box<Reply>),
}

/// What is left to do for a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remaining {
    Send,
    /// A vendor has the job.
    Fetch,
    /// Its answer is stored.
    Nothing,
    /// It would fail without being sent.
    Unusable,
}

/// How a system is given a recording. Journals store it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Batch,
    /// As it was spoken, for a system that can stream.
    Streaming,
    /// In batch, at this threshold of a local model's voice detector.
    Swept(f32),
}

/// Why a system cannot be used at all.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] misheard_engine::Error),
    #[error(transparent)]
    Request(#[from] misheard_speech::Error),
    #[error("there is no program {0:?} that can be run; for a program beside the plan, start its name with ./")]
    NoProgram(String),
    #[error("{}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{0}")]
    NotReady(String),
    #[error("{0:?} is not a language tag")]
    BadLanguage(String),
    #[error("{{lang}} needs the plan's `lang`, or the set's column of that name")]
    NoLanguage,
    #[error("the environment variable that `key_env` names is not set")]
    NoKey,
    #[error("its key is missing: set the environment variable {0}, or name another in `key_env`")]
    NoVendorKey(&'static str),
    #[error(
        "this system's `url`, `model` or `options` hold its key, and plans are saved with their results; take the key out"
    )]
    KeyInPlan,
    #[error(transparent)]
    Vendor(#[from] SettingsError),
    #[error("the key in {0} has a space or another character that an HTTP header cannot hold")]
    BadKey(String),
}

/// The members of an object that say anything, as text.
pub fn setup_of(object: &Value) -> Setup {
    let members = object.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null() && *value != "");
    members
        .map(|(name, value)| (name.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
        .collect()
}
