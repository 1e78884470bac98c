//! `transcribe` with a system as a plan describes it: a worker, a server, a vendor or a command.

use misheard_bench::{Host, LoneSystem};
use misheard_engine::thread_count;

use super::{Recognizer, Request, TranscriberOptions};
use crate::{Error, Sink};

/// The options with what the plan says, and the system unless it is a local model, which those options then describe.
pub(super) fn choose(request: &Request, sink: &dyn Sink) -> Result<(TranscriberOptions, Option<Recognizer>), Error> {
    let Request { options, threads, .. } = request;
    let mut own = options.transcriber.clone();
    let LoneSystem { planned, language } = match (&options.plan, &options.system) {
        (Some(plan), name) => LoneSystem::of_plan(plan, name.as_deref())?,
        (None, Some(inline)) => LoneSystem::of_inline(inline)?,
        (None, None) => return Ok((own, None)),
    };
    if !planned.layers.chosen.is_empty() {
        sink.warning(&format!("{} is run without its correction layers; `misheard correct` adds them", planned.name));
    }
    let flag = own.engine.lang.take();
    if let Some(local) = planned.local() {
        own.engine = local.located()?;
        own.engine.lang = flag.or(own.engine.lang).or(language);
        return Ok((own, None));
    }
    own.engine.lang = flag.or(language);
    let downloads = &|file: &str, done, size| sink.download(file, done, size);
    let system = planned.start(Host { threads: thread_count(*threads), downloads, functions: None, folder: None })?;
    Ok((own, system.map(|system| Recognizer::Other { system, concurrency: planned.concurrency })))
}
