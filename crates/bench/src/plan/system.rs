//! A `[[system]]` of a plan.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use misheard_engine::{EngineOptions, setting_names};
use misheard_formats::{Format, InputOptions};
use serde_json::{Value, json};
use strum::VariantNames;
use url::Url;

use super::Condition;
use super::layers::Layers;
use super::table::{Entry, Place, Table};

/// Those of OpenAI's documentation and client.
const USUAL_TIMEOUT: f64 = 600.0;
const USUAL_RETRIES: f64 = 2.0;
const USUAL_MIB: f64 = 25.0;
const SLIPS_FOR_AUDIO: [&str; 5] = ["{file}", "{path}", "{input}", "{wav}", "{audio_filepath}"];
const ROUTE: &str = "/audio/transcriptions";

pub struct System {
    pub name: String,
    pub place: Place,
    pub kind: Kind,
    pub layers: Layers,
    /// What the plan says that decides its words before correction.
    pub identity: Value,
}

pub enum Kind {
    Local(Box<Local>),
    Server(Server),
    Program(Program),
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

pub struct Server {
    pub url: Url,
    pub model: String,
    pub key_variable: Option<String>,
    pub prompt: Option<String>,
    pub timestamps: bool,
    pub timeout: Duration,
    pub retries: u32,
    pub most_bytes: usize,
}

pub struct Program {
    pub arguments: Vec<String>,
    pub timeout: Duration,
}

impl System {
    pub fn read(mut table: Table, conditions: &[Condition]) -> Result<Self> {
        let name = table.text("name")?;
        let version = table.take("version").map(|entry| entry.value);
        let layers = Layers::read(&mut table)?;
        let (whose, (usual_name, kind, mut identity)) = match ["url", "command", "outputs"].map(|key| table.take(key)) {
            [Some(url), None, None] => ("a server", server(&url, &mut table)?),
            [None, Some(command), None] => ("a command", program(&command, &mut table)?),
            [None, None, Some(outputs)] => ("a system of stored outputs", stored(&outputs, &mut table, conditions)?),
            [None, None, None] if table.get("model").is_some() => ("a local model", local(&mut table)?),
            _ => return Err(table.place.fault("a system needs one of `model`, `url`, `command` and `outputs`")),
        };
        if let Some(entry) = ["key", "api_key", "token"].iter().find_map(|name| table.get(name)) {
            return Err(entry.fault("a plan is stored, so it holds no key; name its environment variable in `key_env`"));
        }
        table.finish(whose)?;
        identity["version"] = version.into();
        Ok(Self { name: name.unwrap_or(usual_name), place: table.place, kind, layers, identity })
    }

    pub fn local(&self) -> Option<&Local> {
        if let Kind::Local(local) = &self.kind { Some(local) } else { None }
    }

    /// What decides whether it fails, though not its words.
    fn limits(&self) -> Value {
        match &self.kind {
            Kind::Server(it) => json!([it.key_variable, it.timeout.as_secs_f64(), it.retries, it.most_bytes]),
            Kind::Program(it) => json!(it.timeout.as_secs_f64()),
            Kind::Local(_) | Kind::Stored(_) => Value::Null,
        }
    }

    /// Twins with other limits must not share failures. A lone system keeps its hearings when a limit is raised.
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
        let mut options: EngineOptions = self.settings.as_flags(&["vad_model"])?;
        options.model = options.model.map(|model| located(&self.settings.place, model)).transpose()?;
        Ok(options)
    }

    pub fn model_place(&self) -> &Place {
        self.settings.get("model").map_or(&self.settings.place, |entry| &entry.place)
    }
}

/// A folder beside the plan, or else an id on the hub.
pub(super) fn located(place: &Place, model: String) -> Result<String> {
    let folder = place.path(&model)?;
    Ok(if folder.is_dir() { folder.display().to_string() } else { model })
}

type Read = (String, Kind, Value);

fn last_part(path: &str) -> String {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path).to_owned()
}

fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn timeout(table: &mut Table) -> Result<Duration> {
    Ok(Duration::from_secs_f64(table.number("timeout", 0.01, 86_400.0, "seconds")?.unwrap_or(USUAL_TIMEOUT)))
}

fn local(table: &mut Table) -> Result<Read> {
    let bias_terms = table.switch("bias_terms")?;
    let settings = table.split_off(setting_names::<EngineOptions>());
    let options: EngineOptions = settings.as_flags(&[])?;
    // The threshold belongs to each hearing, so that a sweep can share the one in use.
    let written = settings.entries.iter().filter(|entry| !["vad", "vad_threshold"].contains(&entry.name.as_str()));
    let mut identity = json!(BTreeMap::from_iter(written.map(|entry| (&entry.name, &entry.value))));
    identity["bias_terms"] = bias_terms.into();
    let name = last_part(options.model.as_deref().unwrap_or_default());
    Ok((name, Kind::Local(Box::new(Local { settings, options, bias_terms })), identity))
}

fn server(entry: &Entry, table: &mut Table) -> Result<Read> {
    let what = "an address such as \"https://api.example.com/v1\"";
    let url = Url::parse(&entry.read::<String>(what)?).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let mut url = url.ok_or_else(|| entry.must_be(what))?;
    let is_secret = |name: &str| ["key", "token", "secret"].iter().any(|word| name.to_lowercase().contains(word));
    if !url.username().is_empty() || url.password().is_some() || url.query_pairs().any(|pair| is_secret(&pair.0)) {
        return Err(entry.fault("a plan is stored, so its address holds no key; name a variable in `key_env`"));
    }
    let base = url.path().trim_end_matches('/').trim_end_matches(ROUTE);
    let is_bare = url.path() == "/";
    url.set_path(&format!("{}{ROUTE}", if is_bare { "/v1" } else { base }));
    let key_entry = table.take("key_env");
    let key_variable: Option<String> = key_entry.as_ref().map(|entry| entry.read("a variable's name")).transpose()?;
    let is_name = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if let Some(entry) = key_entry.filter(|_| !key_variable.iter().all(is_name)) {
        return Err(entry.must_be("the name of an environment variable, not the key itself"));
    }
    let server = Server {
        model: table.text("model")?.ok_or_else(|| entry.fault("a server needs the `model` to ask it for"))?,
        url,
        key_variable,
        prompt: table.text("prompt")?,
        timestamps: table.switch("timestamps")?,
        timeout: timeout(table)?,
        retries: table.number("retries", 0.0, 10.0, "a number")?.unwrap_or(USUAL_RETRIES) as u32,
        most_bytes: (table.number("max_mib", 0.01, 1024.0, "mebibytes")?.unwrap_or(USUAL_MIB) * 1_048_576.0) as usize,
    };
    let identity = json!({
        "url": server.url.as_str(), "model": server.model, "prompt": server.prompt, "timestamps": server.timestamps,
    });
    Ok((last_part(&server.model), Kind::Server(server), identity))
}

fn program(entry: &Entry, table: &mut Table) -> Result<Read> {
    let what = "a list of a program and its arguments, such as [\"./recognise\", \"{audio}\"]; no shell reads it";
    let arguments: Vec<String> = entry.read(what)?;
    let name = stem(arguments.first().ok_or_else(|| entry.must_be(what))?);
    if let Some(slip) = arguments.iter().find(|argument| SLIPS_FOR_AUDIO.contains(&argument.as_str())) {
        return Err(entry.fault(format!("nothing stands for {slip}; the recording's path is {{audio}}")));
    }
    let identity = json!({ "command": arguments });
    Ok((name, Kind::Program(Program { arguments, timeout: timeout(table)? }), identity))
}

fn stored(entry: &Entry, table: &mut Table, conditions: &[Condition]) -> Result<Read> {
    let mut files = vec![None; conditions.len()];
    let named: BTreeMap<String, String> = match &entry.value {
        Value::String(path) => {
            let clean = conditions.iter().find(|condition| condition.effects.is_clean());
            let clean = clean.ok_or_else(|| entry.fault("no condition leaves the audio clean, so say whose outputs these are, as in outputs = { noisy = \"noisy.jsonl\" }"))?;
            [(clean.name.clone(), path.clone())].into()
        }
        _ => entry.read("a path, or a table of a path for each condition")?,
    };
    for (name, path) in &named {
        let place = conditions.iter().position(|condition| condition.name == *name);
        let place = place.ok_or_else(|| entry.fault(format!("no condition is named {name:?}")))?;
        files[place] = Some(entry.place.existing(path)?);
    }
    let name = stem(named.values().next().ok_or_else(|| entry.must_be("at least one path"))?);
    let format = table.take("hyp_format").map(|entry| {
        let what = format!("one of {}", Format::VARIANTS.join(", "));
        entry.read::<String>(&what)?.parse().map_err(|_| entry.must_be(&what))
    });
    let hyp_column = table.text("hyp_column")?;
    let id_column = table.text("id_column")?;
    let identity = json!({ "outputs": entry.value, "hyp_column": hyp_column });
    let name = hyp_column.clone().unwrap_or(name);
    let hyp_format = format.transpose()?;
    let hyp_columns = Vec::from_iter(hyp_column);
    let reading = InputOptions { hyp_format, hyp_columns, id_column, ..InputOptions::default() };
    Ok((name, Kind::Stored(Box::new(Stored { files, reading })), identity))
}
