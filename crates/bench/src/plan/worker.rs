//! The kinds of `[[system]]` that run the user's own code or ours in Python: workers and functions.

use std::path::Path;
use std::time::Duration;

use misheard_systems::{Transformers, WorkerProgram, WorkerSettings};
use serde_json::json;

use super::keys::{TransformersKeys, WORKER, WorkerKeys};
use super::system::{Described, Kind, last_part, located, stem, timeout};
use super::table::Table;
use crate::Result;

const DEFAULT_START_TIMEOUT: f64 = 600.0;
/// Its first start may fetch tens of gigabytes.
const START_TIMEOUT_OF_TRANSFORMERS: f64 = 3600.0;

fn settings(program: WorkerProgram, default_start_timeout: f64, table: &mut Table) -> Result<Kind> {
    let keys: WorkerKeys = table.take()?;
    let start_timeout = Duration::from_secs_f64(keys.start_timeout.unwrap_or(default_start_timeout));
    Ok(Kind::Worker(WorkerSettings { program, timeout: timeout(keys.timeout), start_timeout }))
}

pub(super) fn worker(arguments: Vec<String>, table: &mut Table) -> Result<Described> {
    let program = arguments.first().ok_or_else(|| table.must_be("worker", WORKER))?;
    if let Some(slip) = arguments.iter().find(|argument| argument.contains("{audio}") || argument.contains("{lang}")) {
        let cause = format!(
            "a worker starts once, so {slip} cannot be filled in; each request gives it the audio and the language"
        );
        return Err(table.at("worker").error(cause));
    }
    let is_script = |argument: &&String| {
        Path::new(argument).extension().is_some_and(|ending| ["py", "sh", "js", "rb"].iter().any(|it| ending == *it))
    };
    let default_name = stem(arguments.iter().find(is_script).unwrap_or(program));
    let identity = json!({ "worker": arguments });
    let kind = settings(WorkerProgram::Own(arguments), DEFAULT_START_TIMEOUT, table)?;
    Ok(Described { default_name, kind, identity })
}

pub(super) fn transformers(model: String, table: &mut Table) -> Result<Described> {
    if model.trim().is_empty() {
        return Err(table.must_be("transformers", "a model's id or folder"));
    }
    let TransformersKeys { device, batch, python } = table.take()?;
    let default_name = last_part(&model);
    // The batch is left out, so that lowering it after running out of memory costs no finished row.
    let identity = json!({ "transformers": model, "device": device });
    // A name with no folder is looked for in PATH.
    let python = match python {
        Some(path) if path.contains(['/', '\\', '$']) => Some(table.at("python").path(&path)?.display().to_string()),
        name => name,
    };
    let model = located(&table.at("transformers"), model)?;
    let program = WorkerProgram::Transformers(Transformers { model, device, batch, python });
    Ok(Described { default_name, kind: settings(program, START_TIMEOUT_OF_TRANSFORMERS, table)?, identity })
}

/// `description` changes with the function's code. Closures share theirs, so the system's name tells them apart.
pub(super) fn function(description: String, name: Option<&str>) -> Described {
    let identity = json!({ "function": description, "given_as": name });
    Described { default_name: description, kind: Kind::Function, identity }
}
