//! The lines of JSON that a worker reads and prints.

use std::collections::HashMap;
use std::path::PathBuf;

use misheard_core::bench::FailureKind;
use serde_json::{Value, json};

use super::process::Fault;
use crate::json::{excerpt, from_result};
use crate::{Input, Reply};

/// A batch is held in memory, and written out for the worker.
pub const MAX_BATCH: usize = 1024;

fn unexpected(wanted: &str, line: &str) -> Fault {
    Fault::Failed(FailureKind::BadReply, format!("in place of {wanted}, the worker printed: {}", excerpt(line)))
}

/// The size of batch that it asks for, if `line` says that it is ready. A print with no line end may stand before that.
pub(super) fn ready(line: &str) -> Result<Option<usize>, Fault> {
    let parse =
        |start: usize| serde_json::from_str::<Value>(&line[start..]).ok().filter(|it| it.get("ready").is_some());
    let Some(said) = [line.find('{'), line.rfind('{')].into_iter().flatten().find_map(parse) else { return Ok(None) };
    match &said["batch"] {
        _ if said["ready"] != true => Err(unexpected(super::READY, line)),
        Value::Null => Ok(Some(1)),
        given => match given.as_u64().map(|size| size as usize) {
            Some(size @ 1..=MAX_BATCH) => Ok(Some(size)),
            _ => Err(unexpected(&format!("a batch from 1 to {MAX_BATCH}"), line)),
        },
    }
}

pub(super) fn request(inputs: &[&Input], files: &[PathBuf]) -> String {
    let item = |(input, file): (&&Input, &PathBuf)| json!({ "id": input.id, "audio": file.to_string_lossy(), "lang": input.request.language });
    json!({ "items": Vec::from_iter(inputs.iter().zip(files).map(item)) }).to_string()
}

/// A reply for each input. Results may come in any order; one for another id shows that the worker is out of step.
pub(super) fn replies(line: &str, inputs: &[&Input]) -> Result<Vec<Reply>, Fault> {
    let answer = serde_json::from_str::<Value>(line).unwrap_or_default();
    let mut by_id = HashMap::new();
    for result in answer["results"].as_array().ok_or_else(|| unexpected(r#"{"results": [...]}"#, line))? {
        let id = result["id"].as_str().map_or_else(|| result["id"].to_string(), str::to_owned);
        if !inputs.iter().any(|input| input.id == id) || by_id.insert(id, result).is_some() {
            return Err(unexpected("one result for each id", line));
        }
    }
    let reply = |input: &&Input| match by_id.get(&input.id) {
        Some(result) => from_result(&result.to_string()),
        None => Reply::failed(FailureKind::BadReply, "the worker's results lack this id"),
    };
    Ok(inputs.iter().map(reply).collect())
}
