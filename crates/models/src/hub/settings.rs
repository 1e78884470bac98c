//! The `HF_*` variables, read as `huggingface_hub` reads them.

use std::path::PathBuf;
use std::time::Duration;

/// As `huggingface_hub` has it.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Settings {
    /// With no slash at the end.
    pub endpoint: String,
    pub cache: PathBuf,
    pub token: Option<String>,
    pub is_offline: bool,
    /// For the server's silence, not for a whole download.
    pub timeout: Duration,
}

impl Settings {
    pub fn from_variables(variable: &dyn Fn(&str) -> Option<String>) -> Self {
        let text = |name: &str| variable(name).filter(|value| !value.is_empty());
        let is_on = |name| text(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()));
        let user = std::env::home_dir().unwrap_or_else(std::env::temp_dir);
        let path = |name| {
            let path = PathBuf::from(text(name)?);
            Some(path.strip_prefix("~").map_or(path.clone(), |rest| user.join(rest)))
        };
        let home = path("HF_HOME")
            .unwrap_or_else(|| path("XDG_CACHE_HOME").unwrap_or_else(|| user.join(".cache")).join("huggingface"));
        let saved_token = || std::fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"))).ok();
        let token = text("HF_TOKEN").or_else(saved_token).map(|token| token.trim().to_owned());
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok());
        let timeout = seconds.and_then(|seconds| Duration::try_from_secs_f32(seconds).ok());
        Self {
            endpoint: text("HF_ENDPOINT").as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/').into(),
            cache: path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE")).unwrap_or_else(|| home.join("hub")),
            token: token.filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            is_offline: is_on("HF_HUB_OFFLINE"),
            timeout: timeout.filter(|timeout| !timeout.is_zero()).unwrap_or(DEFAULT_TIMEOUT),
        }
    }
}
