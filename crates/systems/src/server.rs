//! A server that speaks OpenAI's transcription route. What is tried again, and when, is as in OpenAI's own client.

use std::io::{ErrorKind, Read};
use std::ops::ControlFlow;
use std::time::{Duration, Instant, SystemTime};

use misheard_audio::to_wav;
use misheard_core::bench::{FailureKind, Setup};
use misheard_speech::{Abilities, Request};
use ureq::Agent;
use ureq::http::HeaderMap;
use ureq::unversioned::multipart::{Form, Part};
use url::Url;

use crate::input::one_by_one;
use crate::json::{excerpt, from_json};
use crate::key::Key;
use crate::{Batch, Error, Input, MAX_REPLY_BYTES, Mode, Remaining, Reply, Report, System};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const FIRST_WAIT: Duration = Duration::from_millis(500);
const MAX_WAIT: Duration = Duration::from_secs(8);
/// A server that asks for more patience than this is not asked again.
const MAX_ASKED_WAIT: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct ServerSettings {
    /// Of the route itself.
    pub url: Url,
    pub model: String,
    /// The environment variable that holds the key.
    pub key_variable: Option<String>,
    pub prompt: Option<String>,
    pub timestamps: bool,
    pub timeout: Duration,
    pub retries: u32,
    /// Of a file that is sent.
    pub max_bytes: usize,
}

pub struct Server {
    settings: ServerSettings,
    setup: Setup,
    abilities: Abilities,
    key: Option<Key>,
    http: Agent,
}

enum Retry {
    Never,
    Soon,
    After(Duration),
}

pub(crate) fn agent(url: &Url, timeout: Duration) -> Agent {
    let http = Agent::config_builder()
        .tls_config(misheard_models::tls())
        .user_agent(concat!("misheard/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        // A redirect would send the audio where the plan does not say.
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(timeout))
        // Nothing watches an idle connection, so one that the server closed would look like a failure.
        .max_idle_connections(0);
    let is_here = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    http.proxy(misheard_models::proxy_for(url.as_str()).filter(|_| !is_here)).build().new_agent()
}

impl Server {
    pub fn new(settings: ServerSettings, setup: Setup) -> Result<Self, Error> {
        let key = settings.key_variable.as_deref().map(Key::read).transpose()?;
        let http = agent(&settings.url, settings.timeout);
        let abilities =
            Abilities { name: settings.model.clone(), word_times: settings.timestamps, ..Abilities::default() };
        Ok(Self { settings, setup, abilities, key, http })
    }

    fn ask_with_retries(&self, samples: &[f32], request: &Request) -> Reply {
        let file = to_wav(samples);
        let max_bytes = self.settings.max_bytes;
        let started = Instant::now();
        if file.len() > max_bytes {
            let cause = format!("the WAV file has {} bytes, and `max_mib` allows {max_bytes}", file.len());
            return Reply::failed(FailureKind::TooLarge, cause);
        }
        let mut retries = 0;
        loop {
            let (reply, retry) = self.ask_for_an_answer(&file, request).unwrap_or_else(|error| {
                let reply = match error {
                    ureq::Error::Timeout(_) => Reply::failed(FailureKind::Timeout, "operation timed out"),
                    ureq::Error::Io(error) => Reply::failed(FailureKind::Unreachable, error),
                    error => Reply::failed(FailureKind::Unreachable, error),
                };
                (reply, Retry::Soon)
            });
            let wait = match retry {
                Retry::Soon if retries < self.settings.retries => MAX_WAIT.min(FIRST_WAIT * (1 << retries)),
                Retry::After(wait) if retries < self.settings.retries && wait <= MAX_ASKED_WAIT => wait,
                _ => return Reply { work: started.elapsed().as_secs_f64(), ..reply },
            };
            std::thread::sleep(wait);
            retries += 1;
        }
    }

    /// A server that refuses a request by its headers may hang up while the file is being sent, and its answer is then
    /// lost. Asking for its leave first gets that answer, but costs a second with servers that never give leave.
    fn ask_for_an_answer(&self, file: &[u8], request: &Request) -> Result<(Reply, Retry), ureq::Error> {
        match self.ask(file, request, false) {
            Err(ureq::Error::Io(error))
                if matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset) =>
            {
                self.ask(file, request, true)
            }
            answered => answered,
        }
    }

    fn ask(&self, file: &[u8], request: &Request, asks_leave: bool) -> Result<(Reply, Retry), ureq::Error> {
        let ServerSettings { model, prompt, timestamps, .. } = &self.settings;
        // The route takes ISO 639-1, with no region.
        let tag = request.language.as_deref().map(misheard_core::language_tag);
        let language = tag.as_deref().and_then(|tag| tag.split('-').next()).map(str::to_owned);
        let fields = [
            ("model", Some(model.as_str())),
            ("language", language.as_deref()),
            ("prompt", prompt.as_deref()),
            ("response_format", Some(if *timestamps { "verbose_json" } else { "json" })),
            ("timestamp_granularities[]", timestamps.then_some("word")),
            ("timestamp_granularities[]", timestamps.then_some("segment")),
        ];
        let form = fields.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let form = form.fold(Form::new(), |form, (name, value)| form.text(name, value));
        let form = form.part("file", Part::bytes(file).file_name("audio.wav").mime_str("audio/wav")?);
        let post = self.http.post(self.settings.url.as_str());
        let post = self.key.iter().fold(post, |post, key| post.header("authorization", key.after("Bearer ")));
        let post = if asks_leave { post.header("expect", "100-continue") } else { post };
        let mut response = post.send(form)?;
        let mut bytes = Vec::new();
        response.body_mut().as_reader().take(MAX_REPLY_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_REPLY_BYTES {
            return Ok((Reply::failed(FailureKind::BadReply, "the reply is over 16 MiB"), Retry::Never));
        }
        let status = response.status();
        let body = String::from_utf8_lossy(&bytes);
        // Some servers repeat a key that they refuse.
        let without_key = || self.hide_key(body.to_string());
        if status.is_success() {
            let reply = Some(from_json(&body)).filter(|reply| reply.failure.is_none());
            return Ok((reply.unwrap_or_else(|| from_json(&without_key())), Retry::Never));
        }
        let kind = if status.as_u16() == 413 { FailureKind::TooLarge } else { FailureKind::Error };
        let retry = match status.as_u16() {
            408 | 409 | 429 | 500.. => asked_wait(response.headers()).map_or(Retry::Soon, Retry::After),
            _ => Retry::Never,
        };
        Ok((Reply::failed(kind, format!("HTTP {}: {}", status.as_u16(), excerpt(&without_key()))), retry))
    }
}

pub(crate) fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let number =
        |name, per_second: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok();
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(date)
}

impl System for Server {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn setup(&self, _: Mode) -> Setup {
        self.setup.clone()
    }

    fn hide_key(&self, message: String) -> String {
        self.key.iter().fold(message, |message, key| key.hide(&message))
    }

    fn remaining(&self, input: &Input) -> Remaining {
        let samples = input.open().and_then(|mut audio| audio.read_all());
        let fits = samples.is_ok_and(|samples| to_wav(&samples).len() <= self.settings.max_bytes);
        if fits { Remaining::Send } else { Remaining::Unusable }
    }

    fn transcribe(&self, batch: Batch<'_>, _: Mode, report: Report<'_>) -> ControlFlow<()> {
        one_by_one(batch, report, |input, samples| self.ask_with_retries(samples, &input.request))
    }
}
