//! The secret that opens a server.

use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::error::StartError;

pub struct Token {
    pub secret: String,
    /// By a flag or the environment, so that it need not be printed.
    pub is_given: bool,
}

/// 128 random bits.
pub fn new_secret() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system gives random bytes");
    format!("{:032x}", u128::from_le_bytes(bytes))
}

pub(crate) fn is_valid(secret: &str) -> bool {
    !secret.is_empty() && secret.chars().all(|c| c.is_ascii_graphic())
}

/// The token in the folder, made on first use, so that open pages and shared links outlive a restart.
pub(crate) fn kept_in(folder: &Path) -> Result<String, StartError> {
    let path = folder.join("token");
    let kept = match std::fs::read_to_string(&path) {
        Ok(text) => text.trim().to_owned(),
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        Err(error) => return Err(StartError::Folder(path, error)),
    };
    if !kept.is_empty() {
        return if is_valid(&kept) { Ok(kept) } else { Err(StartError::Token) };
    }
    let secret = new_secret();
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create(true).truncate(true).open(&path);
    file.and_then(|mut file| file.write_all(format!("{secret}\n").as_bytes()).and_then(|()| file.sync_all()))
        .map_err(|error| StartError::Folder(path, error))?;
    Ok(secret)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_keeps_its_token_until_the_file_is_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let first = kept_in(folder.path()).unwrap();
        assert_eq!(kept_in(folder.path()).unwrap(), first);
        std::fs::remove_file(folder.path().join("token")).unwrap();
        assert_ne!(kept_in(folder.path()).unwrap(), first);
    }
}
