//! Ends a program and its workers, which would otherwise go on and slow the systems after it.
//!
//! They form a process group, and a watcher kills that group when its pipe closes. So they also end with misheard, by
//! whichever signal, and no handler has to override one that `nohup` ignores.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

/// Dropping it ends the group, and removes the file or folder with the copy of the user's audio.
pub(super) struct ProcessGroup {
    watcher: Option<Child>,
}

impl ProcessGroup {
    #[cfg(unix)]
    pub fn new(audio: &Path) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut watcher = Command::new("/bin/sh");
        watcher
            .args(["-c", "read -r group && { read -r end; kill -s KILL -- -$group; }; rm -rf -- \"$0\""])
            .arg(audio)
            .process_group(0);
        let watcher = watcher.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { watcher: Some(watcher) })
    }

    #[cfg(not(unix))]
    pub fn new(_: &Path) -> io::Result<Self> {
        Ok(Self { watcher: None })
    }

    pub fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let child = command.spawn()?;
        if let Some(pipe) = self.watcher.as_mut().and_then(|watcher| watcher.stdin.as_mut()) {
            io::Write::write_all(pipe, format!("{}\n", child.id()).as_bytes())?;
        }
        Ok(child)
    }

    /// Spares what a program that has finished left running, such as a server for its next call.
    pub fn release(mut self) -> io::Result<()> {
        self.watcher.as_mut().map_or(Ok(()), Child::kill)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.watcher.as_mut().map(Child::wait);
    }
}
