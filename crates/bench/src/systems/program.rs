//! A local command, started once for each recording and without a shell.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use misheard_audio::to_wav;
use misheard_core::bench::{FailureKind, Setup};
use misheard_speech::Request;

use super::reply::{excerpt, from_json};
use super::tether::Tether;
use super::{LARGEST_REPLY, Listener};
use crate::hearing::{Manner, Reply};
use crate::plan::Program;

const AUDIO: &str = "{audio}";
const LANGUAGE: &str = "{lang}";
const GLANCE: Duration = Duration::from_millis(1);

pub struct Runner<'a> {
    program: &'a Program,
    path: PathBuf,
    folder: &'a Path,
    setup: Setup,
}

impl<'a> Runner<'a> {
    pub fn new(program: &'a Program, mut setup: Setup, folder: &'a Path) -> Result<Self> {
        let name = &program.arguments[0];
        let path = which::which_in(name, std::env::var_os("PATH"), folder)
            .map_err(|_| anyhow!("there is no program {name:?} that can be run; one beside the plan starts with ./"))?;
        // An edited script or a new model file is another system.
        let mut files = blake3::Hasher::new();
        let named =
            program.arguments[1..].iter().flat_map(|argument| argument.split('=')).map(|part| folder.join(part));
        for file in [path.clone()].into_iter().chain(named).filter(|file| file.is_file()) {
            File::open(&file)
                .and_then(|file| files.update_reader(file).map(drop))
                .map_err(|error| anyhow!("{}: {error}", file.display()))?;
        }
        setup.insert("revision".into(), files.finalize().to_hex()[..12].to_owned());
        Ok(Self { program, path, folder, setup })
    }

    fn run(&self, id: &str, samples: &[f32], request: &Request) -> io::Result<Reply> {
        // Files, since a pipe would be held open by any child that the program leaves behind.
        let scratch = tempfile::tempdir()?;
        let [audio, printed, remarks] = ["audio.wav", "printed", "remarks"].map(|name| scratch.path().join(name));
        fs::write(&audio, to_wav(samples))?;
        let arguments = &self.program.arguments[1..];
        let language = request.language.as_deref().unwrap_or_default();
        let filled = |argument: &String| argument.replace(AUDIO, &audio.to_string_lossy()).replace(LANGUAGE, language);
        let takes_path = arguments.iter().any(|argument| argument.contains(AUDIO));
        let mut command = Command::new(&self.path);
        command
            .args(arguments.iter().map(filled))
            .current_dir(self.folder)
            .env("MISHEARD_ID", id)
            .stdin(if takes_path { Stdio::null() } else { File::open(&audio)?.into() })
            .stdout(File::create(&printed)?)
            .stderr(File::create(&remarks)?);
        let mut tether = Tether::new(&audio)?;
        let started = Instant::now();
        let mut child = tether.spawn(&mut command)?;
        let status = loop {
            let ended = child.try_wait()?;
            let failure = if fs::metadata(&printed)?.len().max(fs::metadata(&remarks)?.len()) > LARGEST_REPLY as u64 {
                Reply::failed(FailureKind::BadReply, "it printed over 16 MiB")
            } else if let Some(status) = ended {
                break status;
            } else if started.elapsed() > self.program.timeout {
                Reply::failed(FailureKind::Timeout, format!("it was stopped after {:?}", self.program.timeout))
            } else {
                std::thread::sleep(GLANCE);
                continue;
            };
            drop(tether);
            child.kill()?;
            return child.wait().map(|_| failure);
        };
        let work = started.elapsed().as_secs_f64();
        tether.release()?;
        if !status.success() {
            let remarks = String::from_utf8_lossy(&fs::read(&remarks)?).into_owned();
            let last = remarks.trim_end().lines().last().unwrap_or_default();
            return Ok(Reply::failed(FailureKind::Error, format!("{status}: {}", excerpt(last))));
        }
        let reply = match String::from_utf8(fs::read(&printed)?)
            .as_deref()
            .map(|text| text.trim_start_matches('\u{feff}').trim())
        {
            Ok(text) if text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) => {
                from_json(text)
            }
            Ok(text) => Reply { text: Some(text.to_owned()), ..Reply::default() },
            Err(_) => Reply::failed(FailureKind::BadReply, "what it printed is not UTF-8"),
        };
        Ok(Reply { work, ..reply })
    }
}

impl Listener for Runner<'_> {
    fn settings(&self, _: Manner) -> Setup {
        self.setup.clone()
    }

    fn check(&self, request: &Request) -> Result<(), String> {
        // A row's text must not become one of the program's options.
        let is_tag = |tag: &str| {
            tag.starts_with(char::is_alphabetic) && tag.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        match request.language.as_deref() {
            _ if !self.program.arguments.iter().any(|argument| argument.contains(LANGUAGE)) => Ok(()),
            Some(tag) if is_tag(tag) => Ok(()),
            Some(other) => Err(format!("{other:?} is no language tag")),
            None => Err(format!("{LANGUAGE} needs the plan's `lang`, or the set's column of that name")),
        }
    }

    fn hear(&self, id: &str, samples: &[f32], request: Request, _: Manner) -> Reply {
        self.run(id, samples, &request).unwrap_or_else(|error| Reply::failed(FailureKind::Error, error))
    }
}
