//! A server that speaks OpenAI's transcription route. What is tried again, and when, is as in OpenAI's own client.

use std::io::Read;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use misheard_audio::to_wav;
use misheard_core::bench::{FailureKind, Setup};
use misheard_speech::Request;
use ureq::Agent;
use ureq::http::HeaderMap;
use ureq::unversioned::multipart::{Form, Part};

use super::reply::{excerpt, from_json};
use super::{LARGEST_REPLY, Listener};
use crate::hearing::{Manner, Reply};
use crate::plan::Server;

const CONNECTING: Duration = Duration::from_secs(5);
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// A server that asks for more patience than this is not asked again.
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(120);

pub struct Client<'a> {
    server: &'a Server,
    setup: Setup,
    key: Option<String>,
    http: Agent,
}

enum Retry {
    Never,
    Soon,
    After(Duration),
}

impl<'a> Client<'a> {
    pub fn new(server: &'a Server, setup: Setup) -> Result<Self> {
        let read = |name: &String| {
            let key = std::env::var(name).unwrap_or_default().trim().to_owned();
            ensure!(!key.is_empty(), "the environment variable that `key_env` names is not set");
            ensure!(key.chars().all(|c| c.is_ascii_graphic()), "the key in {name} cannot travel in a header");
            Ok(key)
        };
        let key = server.key_variable.as_ref().map(read).transpose()?;
        let http = Agent::config_builder()
            .tls_config(misheard_models::tls())
            .user_agent(concat!("misheard/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // A redirect would send the audio where the plan does not say.
            .max_redirects(0)
            .timeout_connect(Some(CONNECTING))
            .timeout_global(Some(server.timeout))
            // Nothing watches an idle connection, so one that the server closed would look like a failure.
            .max_idle_connections(0);
        let is_here = matches!(server.url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let http = if is_here { http.proxy(None) } else { http };
        Ok(Self { server, setup, key, http: http.build().new_agent() })
    }

    fn ask(&self, file: &[u8], request: &Request) -> Result<(Reply, Retry), ureq::Error> {
        let Server { model, prompt, timestamps, .. } = self.server;
        // The route takes ISO 639-1, with no region.
        let language = request.language.as_deref().and_then(|tag| tag.split(['-', '_']).next()).map(str::to_lowercase);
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
        let post = self.http.post(self.server.url.as_str());
        let post = self.key.iter().fold(post, |post, key| post.header("authorization", format!("Bearer {key}")));
        let mut response = post.send(form)?;
        let mut bytes = Vec::new();
        response.body_mut().as_reader().take(LARGEST_REPLY as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > LARGEST_REPLY {
            return Ok((Reply::failed(FailureKind::BadReply, "the reply is over 16 MiB"), Retry::Never));
        }
        let status = response.status();
        let body = String::from_utf8_lossy(&bytes);
        // Some servers repeat a key that they refuse.
        let without_key = self.key.iter().fold(body.to_string(), |body, key| body.replace(key, "[key]"));
        if status.is_success() {
            let reply = Some(from_json(&body)).filter(|reply| reply.failure.is_none());
            return Ok((reply.unwrap_or_else(|| from_json(&without_key)), Retry::Never));
        }
        let kind = if status.as_u16() == 413 { FailureKind::TooLarge } else { FailureKind::Error };
        let retry = match status.as_u16() {
            408 | 409 | 429 | 500.. => asked_wait(response.headers()).map_or(Retry::Soon, Retry::After),
            _ => Retry::Never,
        };
        Ok((Reply::failed(kind, format!("HTTP {}: {}", status.as_u16(), excerpt(&without_key))), retry))
    }
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let number =
        |name, per_second: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok();
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(date)
}

impl Listener for Client<'_> {
    fn settings(&self, _: Manner) -> Setup {
        self.setup.clone()
    }

    fn hear(&self, _: &str, samples: &[f32], request: Request, _: Manner) -> Reply {
        let file = to_wav(samples);
        let most = self.server.most_bytes;
        let started = Instant::now();
        if file.len() > most {
            let cause = format!("the WAV file has {} bytes, and `max_mib` allows {most}", file.len());
            return Reply::failed(FailureKind::TooLarge, cause);
        }
        let mut retries = 0;
        loop {
            let (reply, retry) = self.ask(&file, &request).unwrap_or_else(|error| {
                let reply = match error {
                    ureq::Error::Timeout(_) => Reply::failed(FailureKind::Timeout, "operation timed out"),
                    ureq::Error::Io(error) => Reply::failed(FailureKind::Unreachable, error),
                    error => Reply::failed(FailureKind::Unreachable, error),
                };
                (reply, Retry::Soon)
            });
            let wait = match retry {
                Retry::Soon if retries < self.server.retries => LONGEST_WAIT.min(FIRST_WAIT * (1 << retries)),
                Retry::After(wait) if retries < self.server.retries && wait <= LONGEST_ASKED_WAIT => wait,
                _ => return Reply { work: started.elapsed().as_secs_f64(), ..reply },
            };
            std::thread::sleep(wait);
            retries += 1;
        }
    }
}
