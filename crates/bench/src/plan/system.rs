//! A `[[system]]` of a plan.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use misheard_engine::EngineOptions;
use misheard_formats::InputOptions;
use misheard_systems::{ProgramSettings, ServerSettings, Url, VendorSettings, WorkerProgram, WorkerSettings};
use serde_json::{Value, json};

use super::keys::{COMMAND, LocalKeys, Outputs, ProgramKeys, ServerKeys, StoredKeys, SystemKeys, URL};
use super::layers::Layers;
use super::table::{Location, Table};
use super::{Condition, vendor, worker};
use crate::Result;

/// Those of OpenAI's documentation and client.
const DEFAULT_TIMEOUT: f64 = 600.0;
const DEFAULT_RETRIES: f64 = 2.0;
const DEFAULT_MIB: f64 = 25.0;
const SLIPS_FOR_AUDIO: [&str; 5] = ["{file}", "{path}", "{input}", "{wav}", "{audio_filepath}"];
const ONE_KIND: &str =
    "a system needs one of `model`, `worker`, `transformers`, `vendor`, `url`, `command` and `outputs`";
const ROUTE: &str = "/audio/transcriptions";

pub struct PlannedSystem {
    pub name: String,
    pub location: Location,
    pub kind: Kind,
    pub layers: Layers,
    /// How many requests it is sent at once.
    pub concurrency: usize,
    pub price_per_hour: Option<f64>,
    /// What the plan says that decides its words before correction.
    pub identity: Value,
}

pub enum Kind {
    Local(Box<Local>),
    Server(ServerSettings),
    Vendor(VendorSettings),
    Program(ProgramSettings),
    Worker(WorkerSettings),
    /// The program that runs the bench knows it by the system's name.
    Function,
    Stored(Box<Stored>),
}

pub struct Stored {
    /// By condition.
    pub files: Vec<Option<PathBuf>>,
    pub reading: InputOptions,
}

pub struct Local {
    /// Paths in it are only checked when it is loaded, as scoring needs none of them.
    settings: Table,
    pub options: EngineOptions,
    pub bias_terms: bool,
}

/// What the keys of one kind of system say.
pub(super) struct Described {
    pub default_name: String,
    pub kind: Kind,
    pub identity: Value,
}

impl PlannedSystem {
    pub fn read(mut table: Table, conditions: &[Condition]) -> Result<Self> {
        let keys: SystemKeys = table.take()?;
        let layers = Layers::read(&keys, &table)?;
        // Only Python writes this key, so it is not among those that a message lists.
        let function = table.keys.shift_remove("function").and_then(|value| value.as_str().map(str::to_owned));
        let is_remote = keys.url.is_some() || keys.vendor.is_some();
        let has = [is_remote, keys.command.is_some(), keys.outputs.is_some(), keys.worker.is_some()];
        if has.into_iter().chain([keys.transformers.is_some(), function.is_some()]).filter(|&has| has).count() > 1 {
            return Err(table.location.error(ONE_KIND));
        }
        let (whose, described) = if let Some(name) = keys.vendor {
            ("a vendor", vendor::vendor(name, keys.url.as_deref(), &mut table)?)
        } else if let Some(url) = keys.url {
            ("a server", server(&url, &mut table)?)
        } else if let Some(command) = keys.command {
            ("a command", program(command, &mut table)?)
        } else if let Some(arguments) = keys.worker {
            ("a worker", worker::worker(arguments, &mut table)?)
        } else if let Some(model) = keys.transformers {
            ("a model of Transformers", worker::transformers(model, &mut table)?)
        } else if let Some(description) = function {
            ("a function", worker::function(description, keys.name.as_deref()))
        } else if let Some(outputs) = keys.outputs {
            ("a system of stored outputs", stored(outputs, &mut table, conditions)?)
        } else if table.keys.contains_key("model") {
            ("a local model", local(&mut table)?)
        } else {
            return Err(table.location.error(ONE_KIND));
        };
        if keys.concurrency.is_some() && matches!(described.kind, Kind::Local(_) | Kind::Stored(_)) {
            return Err(table
                .at("concurrency")
                .error(format!("{whose} takes no requests, so it has no `concurrency`")));
        }
        if let Some(key) = ["key", "api_key", "token"].into_iter().find(|&key| table.keys.contains_key(key)) {
            return Err(table.at(key).error(must_hold_no_key("they")));
        }
        table.finish(whose)?;
        let Described { default_name, kind, mut identity } = described;
        identity["version"] = keys.version;
        let name = keys.name.unwrap_or(default_name);
        Ok(Self {
            name,
            location: table.location,
            kind,
            layers,
            concurrency: keys.concurrency.unwrap_or(1),
            price_per_hour: keys.price_per_hour,
            identity,
        })
    }

    /// Whether it goes through the set by itself, and does not take turns with the others on each recording.
    pub fn runs_alone(&self) -> bool {
        self.concurrency > 1 || self.is_worker()
    }

    pub fn is_transformers(&self) -> bool {
        matches!(&self.kind, Kind::Worker(it) if matches!(it.program, WorkerProgram::Transformers(_)))
    }

    pub fn is_worker(&self) -> bool {
        matches!(self.kind, Kind::Worker(_))
    }

    pub fn takes_audio(&self) -> bool {
        !matches!(self.kind, Kind::Stored(_))
    }

    pub fn biases_terms(&self) -> bool {
        match &self.kind {
            Kind::Local(local) => local.bias_terms,
            Kind::Vendor(settings) => settings.bias_terms,
            _ => false,
        }
    }

    pub fn local(&self) -> Option<&Local> {
        if let Kind::Local(local) = &self.kind { Some(local) } else { None }
    }

    /// What decides whether it fails, though not its words.
    fn limits(&self) -> Value {
        match &self.kind {
            Kind::Server(it) => json!([it.key_variable, it.timeout.as_secs_f64(), it.retries, it.max_bytes]),
            Kind::Program(it) => json!(it.timeout.as_secs_f64()),
            Kind::Worker(it) => json!(it.timeout.as_secs_f64()),
            // Twins that were parted would pay twice.
            Kind::Vendor(_) => Value::Null,
            Kind::Local(_) | Kind::Function | Kind::Stored(_) => Value::Null,
        }
    }

    /// Twins with other limits must not share failures. A lone system keeps its replies when a limit is raised.
    pub fn part_twins(systems: &mut [Self]) {
        for at in (0..systems.len()).rev() {
            let identity = &systems[at].identity;
            let limits = systems[at].limits();
            if systems.iter().find(|first| first.identity == *identity).is_some_and(|first| first.limits() != limits) {
                systems[at].identity["limits"] = limits;
            }
        }
    }

    pub fn runs_in(&self, condition: usize) -> bool {
        !matches!(&self.kind, Kind::Stored(stored) if stored.files[condition].is_none())
    }
}

impl Local {
    /// With the paths that the plan means.
    pub fn located(&self) -> Result<EngineOptions> {
        let mut options: EngineOptions = self.settings.located_options()?;
        options.model = options.model.map(|model| located(&self.settings.location, model)).transpose()?;
        Ok(options)
    }

    pub fn model_location(&self) -> Location {
        self.settings.at("model")
    }
}

/// A folder beside the plan, or else an id on the hub.
pub(super) fn located(location: &Location, model: String) -> Result<String> {
    let folder = location.path(&model)?;
    Ok(if folder.is_dir() { folder.display().to_string() } else { model })
}

pub(super) fn last_part(path: &str) -> String {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path).to_owned()
}

pub(super) fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn timeout(seconds: Option<f64>) -> Duration {
    Duration::from_secs_f64(seconds.unwrap_or(DEFAULT_TIMEOUT))
}

fn local(table: &mut Table) -> Result<Described> {
    let LocalKeys { bias_terms } = table.take()?;
    let settings = table.take_options(&misheard_options::keys::<EngineOptions>());
    let options: EngineOptions = settings.options()?;
    // The threshold belongs to each recognition, so that a sweep can share the one in use.
    let written = settings.keys.iter().filter(|(key, _)| !["vad", "vad_threshold"].contains(&key.as_str()));
    let mut identity = json!(BTreeMap::from_iter(written));
    identity["bias_terms"] = bias_terms.into();
    let default_name = last_part(options.model.as_deref().unwrap_or_default());
    Ok(Described { default_name, kind: Kind::Local(Box::new(Local { settings, options, bias_terms })), identity })
}

pub(super) fn must_hold_no_key(holder: &str) -> String {
    format!(
        "plans are saved with their results, so {holder} must hold no key; \
         put the API key in an environment variable, and name that in `key_env`"
    )
}

pub(super) fn is_secret(name: &str) -> bool {
    ["key", "token", "secret"].iter().any(|word| name.to_lowercase().contains(word))
}

pub(super) fn check_key_variable(name: Option<&str>, table: &Table) -> Result<()> {
    if !name.iter().all(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')) {
        return Err(table.must_be("key_env", "the name of an environment variable, not the key itself"));
    }
    Ok(())
}

pub(super) fn parse_address(address: &str, table: &Table) -> Result<Url> {
    let url = Url::parse(address).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url = url.ok_or_else(|| table.must_be("url", URL))?;
    if !url.username().is_empty() || url.password().is_some() || url.query_pairs().any(|pair| is_secret(&pair.0)) {
        return Err(table.at("url").error(must_hold_no_key("`url`")));
    }
    Ok(url)
}

/// The address of the route, from that of the server.
fn route(address: &str, table: &Table) -> Result<Url> {
    let mut url = parse_address(address, table)?;
    let base = if url.path() == "/" { "/v1" } else { url.path().trim_end_matches('/').trim_end_matches(ROUTE) };
    url.set_path(&format!("{base}{ROUTE}"));
    Ok(url)
}

fn server(address: &str, table: &mut Table) -> Result<Described> {
    let url = route(address, table)?;
    let keys: ServerKeys = table.take()?;
    check_key_variable(keys.key_env.as_deref(), table)?;
    let server = ServerSettings {
        model: keys.model.ok_or_else(|| {
            table.at("url").error("a server needs the `model` to ask it for, as in model = \"whisper-1\"")
        })?,
        url,
        key_variable: keys.key_env,
        prompt: keys.prompt,
        timestamps: keys.timestamps,
        timeout: timeout(keys.timeout),
        retries: keys.retries.unwrap_or(DEFAULT_RETRIES) as u32,
        max_bytes: (keys.max_mib.unwrap_or(DEFAULT_MIB) * 1_048_576.0) as usize,
    };
    let identity = json!({
        "url": server.url.as_str(), "model": server.model, "prompt": server.prompt, "timestamps": server.timestamps,
    });
    Ok(Described { default_name: last_part(&server.model), kind: Kind::Server(server), identity })
}

fn program(arguments: Vec<String>, table: &mut Table) -> Result<Described> {
    let default_name = stem(arguments.first().ok_or_else(|| table.must_be("command", COMMAND))?);
    if let Some(slip) = arguments.iter().find(|argument| SLIPS_FOR_AUDIO.contains(&argument.as_str())) {
        return Err(table
            .at("command")
            .error(format!("{slip} is not a placeholder; write {{audio}} for the recording's path")));
    }
    let keys: ProgramKeys = table.take()?;
    let identity = json!({ "command": arguments });
    let kind = Kind::Program(ProgramSettings { arguments, timeout: timeout(keys.timeout) });
    Ok(Described { default_name, kind, identity })
}

fn stored(outputs: Outputs, table: &mut Table, conditions: &[Condition]) -> Result<Described> {
    const NOT_CLEAN: &str = "no condition leaves the audio clean, so say which condition these outputs are for, \
                             as in outputs = { noisy = \"noisy.jsonl\" }";
    let location = table.at("outputs");
    let StoredKeys { hyp_format, hyp_column, id_column } = table.take()?;
    let identity = json!({ "outputs": outputs, "hyp_column": hyp_column });
    let named = match outputs {
        Outputs::Clean(path) => {
            let clean = conditions.iter().find(|condition| condition.effects.is_clean());
            [(clean.ok_or_else(|| location.error(NOT_CLEAN))?.name.clone(), path)].into()
        }
        Outputs::ByCondition(named) => named,
    };
    let mut files = vec![None; conditions.len()];
    for (name, path) in &named {
        let condition = conditions.iter().position(|condition| condition.name == *name);
        let condition = condition.ok_or_else(|| location.error(format!("no condition is named {name:?}")))?;
        files[condition] = Some(location.existing(path)?);
    }
    let first = named.values().next().ok_or_else(|| table.must_be("outputs", "at least one path"))?;
    let default_name = hyp_column.clone().unwrap_or_else(|| stem(first));
    let hyp_columns = Vec::from_iter(hyp_column);
    let reading = InputOptions { hyp_format, hyp_columns, id_column, ..InputOptions::default() };
    Ok(Described { default_name, kind: Kind::Stored(Box::new(Stored { files, reading })), identity })
}
