//! Any other format, by way of the user's ffmpeg. It is given only a local file, and may open nothing on a network.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use super::{ChosenTrack, Container, Demuxer, Event};
use crate::damage::Loss;
use crate::error::Cause;
use crate::source::Source;

/// Seconds by which the length in a header may overstate the audio.
const SLACK: f64 = 0.5;
const MAX_MESSAGE_BYTES: u64 = 300;

struct Ffmpeg {
    wav: Box<dyn Demuxer>,
    process: Process,
    declared_seconds: Option<f64>,
    end: f64,
}

struct Process {
    child: Child,
    first_error: Option<JoinHandle<Option<String>>>,
}

fn command(path: &Path, log_level: &str) -> Command {
    let mut input = OsString::from("file:");
    input.push(path);
    let mut command = Command::new("ffmpeg");
    command.args(["-nostdin", "-hide_banner", "-v", log_level, "-protocol_whitelist", "file", "-i"]).arg(input);
    command.stdin(Stdio::null());
    command
}

/// `refusal` is why misheard cannot read the file itself.
pub(crate) fn open(path: &Path, wanted: Option<usize>, refusal: Cause) -> Result<Container, Cause> {
    // With no output named, ffmpeg describes the input and stops.
    let about = match command(path, "info").output() {
        Ok(output) => String::from_utf8_lossy(&output.stderr).into_owned(),
        Err(_) => return Err(Cause::NeedsFfmpeg(Box::new(refusal))),
    };
    let streams: Vec<_> = about.lines().filter(|line| line.trim_start().starts_with("Stream #0:")).collect();
    let audio = streams.iter().filter(|line| line.contains(": Audio: "));
    let defaults: Vec<_> = audio.map(|line| line.contains("(default)")).collect();
    if defaults.is_empty() {
        return Err(if streams.is_empty() { refusal } else { Cause::NoAudio });
    }
    let track = ChosenTrack::among(&defaults, wanted)?;
    let mut command = command(path, "error");
    command.args(["-map", &format!("0:a:{}", track.number - 1), "-map_metadata", "-1", "-map_chapters", "-1"]);
    // The filter fills a late start and any gap with silence.
    command.args(["-af", "aresample=async=1:first_pts=0", "-c:a", "pcm_f32le", "-f", "wav", "-"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let samples = child.stdout.take().expect("it is piped");
    let errors = child.stderr.take().expect("it is piped");
    let mut process = Process { child, first_error: Some(std::thread::spawn(|| first_line(errors))) };
    let wav = match super::open(Source::pipe(samples), None) {
        Ok(container) => container.demuxer,
        Err(cause) => return Err(Cause::Ffmpeg(Box::new(refusal), process.failure().unwrap_or(cause.to_string()))),
    };
    // The length is that of the longest stream, or a guess.
    let is_exact = streams.len() == 1 && !about.contains("Estimating duration");
    let declared_seconds = duration(&about).filter(|_| is_exact);
    Ok(Container { demuxer: Box::new(Ffmpeg { wav, process, declared_seconds, end: 0.0 }), track, edits: Vec::new() })
}

fn duration(about: &str) -> Option<f64> {
    let clock = about.lines().find_map(|line| line.strip_prefix("  Duration: "))?.split(',').next()?;
    clock.split(':').try_fold(0.0, |seconds, part| Some(seconds * 60.0 + part.parse::<f64>().ok()?))
}

/// Reads the rest too, so that ffmpeg never waits to write.
fn first_line(errors: impl Read) -> Option<String> {
    let mut errors = BufReader::new(errors);
    let mut line = Vec::new();
    errors.by_ref().take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).ok()?;
    io::copy(&mut errors, &mut io::sink()).ok()?;
    let line = String::from_utf8_lossy(&line);
    // "[wmav2 @ 0x55d0]" differs from run to run.
    let message = line.rsplit("] ").next()?.trim().replace(char::is_control, " ");
    Some(message).filter(|message| !message.is_empty())
}

impl Process {
    /// Waits for the end. Asked again, it has nothing to say.
    fn failure(&mut self) -> Option<String> {
        let message = self.first_error.take()?.join().ok().flatten();
        message.or_else(|| self.child.wait().ok().filter(|status| !status.success()).map(|status| status.to_string()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It has usually ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Demuxer for Ffmpeg {
    fn next(&mut self) -> Result<Option<Event>, Cause> {
        Ok(match self.wav.next()? {
            Some(Event::Stream { parameters, .. }) => {
                Some(Event::Stream { parameters, declared_seconds: self.declared_seconds })
            }
            Some(Event::Packet { packet, time }) => {
                self.end = time;
                Some(Event::Packet { packet, time })
            }
            Some(loss) => Some(loss),
            None => match self.declared_seconds.take().filter(|&declared| declared > self.end + SLACK) {
                Some(declared) => Some(Event::Loss(Loss::EndsEarly(Some(declared - self.end)))),
                None => self.process.failure().map(|message| Event::Loss(Loss::Ffmpeg(message))),
            },
        })
    }
}
