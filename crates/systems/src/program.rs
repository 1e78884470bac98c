//! A local command, started once for each recording and without a shell.

use std::fs::{self, File};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use misheard_audio::to_wav;
use misheard_core::bench::{FailureKind, Setup};
use misheard_speech::{Abilities, Request};

use crate::json::{excerpt, from_json};
use crate::process_group::ProcessGroup;
use crate::{Batch, Error, HEARTBEAT, Input, MAX_REPLY_BYTES, Mode, Progress, Reply, Report, System};

const AUDIO: &str = "{audio}";
const LANGUAGE: &str = "{lang}";
const POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone)]
pub struct ProgramSettings {
    /// The program first.
    pub arguments: Vec<String>,
    pub timeout: Duration,
}

pub struct Program {
    settings: ProgramSettings,
    path: PathBuf,
    folder: PathBuf,
    setup: Setup,
    abilities: Abilities,
}

pub(crate) fn find(program: &str, folder: &Path) -> Result<PathBuf, Error> {
    which::which_in(program, std::env::var_os("PATH"), folder).map_err(|_| Error::NoProgram(program.to_owned()))
}

/// A digest of a program and the files that its arguments name. An edited script or a new model file is another system.
pub(crate) fn revision(program: &Path, arguments: &[String], folder: &Path) -> Result<String, Error> {
    let named = arguments.iter().flat_map(|argument| argument.split('=')).map(|part| folder.join(part));
    digest_of_files([program.to_owned()].into_iter().chain(named))
}

/// Of those of `paths` that are files.
pub(crate) fn digest_of_files(paths: impl IntoIterator<Item = PathBuf>) -> Result<String, Error> {
    let mut files = blake3::Hasher::new();
    for file in paths.into_iter().filter(|file| file.is_file()) {
        File::open(&file)
            .and_then(|file| files.update_reader(file).map(drop))
            .map_err(|error| Error::Unreadable(file.clone(), error))?;
    }
    Ok(files.finalize().to_hex()[..12].to_owned())
}

impl Program {
    /// It runs in `folder`.
    pub fn new(settings: ProgramSettings, mut setup: Setup, folder: &Path) -> Result<Self, Error> {
        let name = &settings.arguments[0];
        let path = find(name, folder)?;
        setup.insert("revision".into(), revision(&path, &settings.arguments[1..], folder)?);
        let abilities = Abilities { name: name.clone(), ..Abilities::default() };
        Ok(Self { settings, path, folder: folder.to_owned(), setup, abilities })
    }

    fn run(&self, Input { id, request, .. }: &Input, samples: &[f32], report: Report<'_>) -> io::Result<Reply> {
        // Files, since a pipe would be held open by any child that the program leaves behind.
        let scratch = tempfile::tempdir()?;
        let [audio, stdout, stderr] = ["audio.wav", "stdout", "stderr"].map(|name| scratch.path().join(name));
        fs::write(&audio, to_wav(samples))?;
        let arguments = &self.settings.arguments[1..];
        let language = request.language.as_deref().unwrap_or_default();
        let filled = |argument: &String| argument.replace(AUDIO, &audio.to_string_lossy()).replace(LANGUAGE, language);
        let takes_path = arguments.iter().any(|argument| argument.contains(AUDIO));
        let mut command = Command::new(&self.path);
        command
            .args(arguments.iter().map(filled))
            .current_dir(&self.folder)
            .env("MISHEARD_ID", id)
            .stdin(if takes_path { Stdio::null() } else { File::open(&audio)?.into() })
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?);
        let mut group = ProcessGroup::new(&audio)?;
        let started = Instant::now();
        let mut child = group.spawn(&mut command)?;
        let mut last_report = started;
        let status = loop {
            let ended = child.try_wait()?;
            let failure = if fs::metadata(&stdout)?.len().max(fs::metadata(&stderr)?.len()) > MAX_REPLY_BYTES as u64 {
                Reply::failed(FailureKind::BadReply, "it printed over 16 MiB")
            } else if let Some(status) = ended {
                break status;
            } else if started.elapsed() > self.settings.timeout {
                Reply::failed(FailureKind::Timeout, format!("it was stopped after {:?}", self.settings.timeout))
            } else if last_report.elapsed() < HEARTBEAT {
                std::thread::sleep(POLL_INTERVAL);
                continue;
            } else if report(Progress::Seconds(0.0)).is_continue() {
                last_report = Instant::now();
                continue;
            } else {
                Reply::failed(FailureKind::Error, "the run was stopped")
            };
            drop(group);
            child.kill()?;
            return child.wait().map(|_| failure);
        };
        let work = started.elapsed().as_secs_f64();
        group.release()?;
        if !status.success() {
            let stderr = String::from_utf8_lossy(&fs::read(&stderr)?).into_owned();
            let last = stderr.trim_end().lines().last().unwrap_or_default();
            return Ok(Reply::failed(FailureKind::Error, format!("{status}: {}", excerpt(last))));
        }
        let reply = match String::from_utf8(fs::read(&stdout)?)
            .as_deref()
            .map(|text| text.trim_start_matches('\u{feff}').trim())
        {
            Ok(text) if text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) => {
                from_json(text)
            }
            Ok(text) => Reply::of_text(Some(text.to_owned())),
            Err(_) => Reply::failed(FailureKind::BadReply, "what it printed is not UTF-8"),
        };
        Ok(Reply { work, ..reply })
    }
}

impl System for Program {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn setup(&self, _: Mode) -> Setup {
        self.setup.clone()
    }

    fn check(&self, request: &Request) -> Result<(), Error> {
        self.abilities.check(request)?;
        // A row's text must not become one of the program's options.
        let is_tag = |tag: &str| {
            tag.starts_with(char::is_alphabetic) && tag.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        match request.language.as_deref() {
            _ if !self.settings.arguments.iter().any(|argument| argument.contains(LANGUAGE)) => Ok(()),
            Some(tag) if is_tag(tag) => Ok(()),
            Some(other) => Err(Error::BadLanguage(other.to_owned())),
            None => Err(Error::NoLanguage),
        }
    }

    fn transcribe(&self, batch: Batch<'_>, _: Mode, report: Report<'_>) -> ControlFlow<()> {
        for input in batch {
            let reply = input.answer_with(|samples| {
                self.run(&input, samples, report).unwrap_or_else(|error| Reply::failed(FailureKind::Error, error))
            });
            report(Progress::Reply(Box::new(reply)))?;
        }
        ControlFlow::Continue(())
    }
}
