//! The hub's `resolve` route: what a file is, and its bytes, checked.

use std::io::{self, Read, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use super::settings::Settings;

const MAX_REDIRECTS: u32 = 10;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Debug, thiserror::Error)]
pub(super) enum FetchError {
    #[error("the hub has no such file")]
    NoFile,
    #[error("the hub has no such revision")]
    NoRevision,
    #[error("no such folder, and the hub has no such model, or gives it only with an HF_TOKEN")]
    NoModel,
    #[error("the hub answered {0}")]
    Status(StatusCode),
    #[error("the answer has no valid {0} header, so it is not the hub's; check HF_ENDPOINT and any proxy")]
    Header(&'static str),
    #[error("{received} bytes came, and the file has {size}")]
    Size { received: u64, size: u64 },
    #[error("what came does not have the file's SHA-256")]
    Checksum,
    #[error("the hub fell silent; HF_HUB_DOWNLOAD_TIMEOUT says for how many seconds it may")]
    Silence,
    #[error(transparent)]
    Network(ureq::Error),
    #[error("the cache cannot be written: {0}")]
    Cache(#[from] io::Error),
}

impl From<ureq::Error> for FetchError {
    fn from(error: ureq::Error) -> Self {
        if matches!(error, ureq::Error::Timeout(_)) { Self::Silence } else { Self::Network(error) }
    }
}

impl FetchError {
    /// Whether another attempt may fare better.
    pub fn is_passing(&self) -> bool {
        match self {
            Self::Status(status) => status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS,
            Self::Network(ureq::Error::Io(error)) => {
                matches!(error.kind(), io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset)
            }
            _ => matches!(self, Self::Size { .. } | Self::Checksum | Self::Silence),
        }
    }
}

/// What the hub says of a file.
pub(super) struct Entry {
    pub commit: String,
    /// Of a large file, this is its SHA-256.
    pub etag: String,
    pub size: Option<u64>,
}

pub(super) struct Client<'a> {
    settings: &'a Settings,
    agent: Agent,
}

impl<'a> Client<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let timeout = Some(settings.timeout);
        let config = Agent::config_builder()
            .tls_config(crate::tls())
            .proxy(crate::proxy_for(&settings.endpoint))
            .user_agent(concat!("misheard/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(MAX_REDIRECTS)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_resolve(timeout)
            .timeout_connect(timeout)
            .timeout_per_read(timeout)
            .timeout_per_write(timeout);
        Self { settings, agent: config.build().new_agent() }
    }

    pub fn url(&self, id: &str, revision: &str, file: &str) -> String {
        let [revision, file] = [revision, file].map(|part| utf8_percent_encode(part, RESERVED));
        format!("{}/{id}/resolve/{revision}/{file}", self.settings.endpoint)
    }

    fn signed(&self, request: RequestBuilder<WithoutBody>) -> RequestBuilder<WithoutBody> {
        let request = request.header("accept-encoding", "identity");
        match &self.settings.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// A redirect within the hub, as for a model that was renamed, is followed. One to storage has the answer itself.
    pub fn entry(&self, url: &str) -> Result<Entry, FetchError> {
        let mut url = url.to_owned();
        for _ in 0..MAX_REDIRECTS {
            let response = self.signed(self.agent.head(&url)).config().max_redirects(0).build().call()?;
            let is_redirect = response.status().is_redirection();
            match header(&response, "location").filter(|to| is_redirect && to.starts_with('/')) {
                Some(path) => url = url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/") + path,
                None if is_redirect || response.status().is_success() => return entry_in(&response),
                None => return Err(refusal(&response)),
            }
        }
        Err(ureq::Error::TooManyRedirects.into())
    }

    /// `tell` gets the number of bytes so far. After an error, `out` holds nothing of use.
    pub fn download(
        &self,
        url: &str,
        entry: &Entry,
        out: &mut dyn Write,
        tell: &dyn Fn(u64),
    ) -> Result<(), FetchError> {
        let response = self.signed(self.agent.get(url)).call()?;
        if response.status() != StatusCode::OK {
            return Err(FetchError::Status(response.status()));
        }
        let mut body = response.into_body().into_reader().take(entry.size.unwrap_or(u64::MAX).saturating_add(1));
        let mut buffer = vec![0; 1 << 18];
        let mut hasher = Sha256::new();
        let mut received = 0;
        loop {
            tell(received);
            let count = body.read(&mut buffer).map_err(ureq::Error::from)?;
            if count == 0 {
                break;
            }
            out.write_all(&buffer[..count])?;
            hasher.update(&buffer[..count]);
            received += count as u64;
        }
        match entry.size {
            Some(size) if size != received => Err(FetchError::Size { received, size }),
            _ if entry.etag.len() == 64 && entry.etag != format!("{:x}", hasher.finalize()) => {
                Err(FetchError::Checksum)
            }
            _ => Ok(()),
        }
    }
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn entry_in(response: &Response<Body>) -> Result<Entry, FetchError> {
    // Both become names in the cache.
    let name = |value: Option<&str>, header| {
        let value = value.unwrap_or_default().trim_start_matches("W/").trim_matches('"');
        let is_plain = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if is_plain { Ok(value.to_owned()) } else { Err(FetchError::Header(header)) }
    };
    let length = header(response, "content-length").filter(|_| response.status().is_success());
    Ok(Entry {
        commit: name(header(response, "x-repo-commit"), "X-Repo-Commit")?,
        etag: name(header(response, "x-linked-etag").or(header(response, "etag")), "ETag")?,
        size: header(response, "x-linked-size").or(length).and_then(|size| size.parse().ok()),
    })
}

fn refusal(response: &Response<Body>) -> FetchError {
    match (response.status().as_u16(), header(response, "x-error-code")) {
        (_, Some("RevisionNotFound")) => FetchError::NoRevision,
        (401 | 403, _) | (_, Some("RepoNotFound")) => FetchError::NoModel,
        (404, _) => FetchError::NoFile,
        _ => FetchError::Status(response.status()),
    }
}
