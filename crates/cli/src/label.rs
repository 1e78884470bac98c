//! `misheard label`.

use anyhow::Result;
use clap::Args;
use misheard_jobs::label::{self, BetweenPeople, Exported, Made, Options};

use crate::terminal::Terminal;
use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard label sample.jsonl                              # type what you hear
  misheard label sample.jsonl --export references.jsonl    # works while the server runs
  misheard label prompts.txt --record --host 0.0.0.0 --cert cert.pem --key key.pem

The text options decide how the error rate between two typists is counted.";

/// Serve a web page on which people type or record references
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct LabelArguments {
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(LabelArguments { options }: LabelArguments, json: bool) -> Result<Status> {
    match &options.export {
        Some(path) => {
            let exported = label::export(&options, path, &Terminal::default())?;
            output::result(&exported, json, || format!("{}\nNext: {}\n", in_words(&exported), exported.next))?;
        }
        None => serve(&options, json)?,
    }
    Ok(Status::Done)
}

fn serve(options: &Options, json: bool) -> Result<()> {
    let ready = label::prepare(options, Terminal::default())?;
    let next = format!("Next: {}\n", ready.next);
    if json {
        output::print_json(serde_json::to_string(&ready))?;
        return Ok(ready.serve()?);
    }
    let secret = ready.token.as_ref().map(|token| format!("#{token}")).unwrap_or_default();
    output::print(&format!(
        "The page, for everyone who helps: {}/{secret}\nCtrl-C stops the server.\n{next}",
        ready.url
    ))?;
    ready.serve()?;
    output::print(&format!("\n{next}"))
}

fn in_words(Exported { references, lock, rows, frozen, made, is_sample, .. }: &Exported) -> String {
    let mut lines = vec![format!("{references}: {rows} row{}, locked by {lock}", if *rows == 1 { "" } else { "s" })];
    match made {
        Made::Typed { typing, between_people } => {
            let clips = [
                (typing.typed, "typed"),
                (typing.no_speech, "with no speech"),
                (typing.unintelligible, "unintelligible"),
                (typing.wrong_language, "in the wrong language"),
                (typing.skipped, "skipped"),
                (typing.not_begun, "not begun"),
            ];
            lines.push(account("Clips", typing.clips, &clips));
            let agreed = typing.typed_twice - typing.settled - typing.unsettled;
            let twice = [(agreed, "agreed"), (typing.settled, "settled"), (typing.unsettled, "not settled")];
            lines.push(account("Typed twice", typing.typed_twice, &twice));
            lines.extend(between_people.as_ref().and_then(|between| floor(between, typing.not_comparable, *is_sample)));
        }
        Made::Recorded { recording } => {
            let takes = [
                (recording.exported, "exported"),
                (recording.replaced, "retaken or withdrawn"),
                (recording.not_in_list, "of prompts no longer listed"),
            ];
            lines.push(account("Takes", recording.takes, &takes));
            let prompts = [(recording.prompts - recording.unread, "read"), (recording.unread, "not read")];
            lines.push(account("Prompts", recording.prompts, &prompts));
            let seconds = recording.seconds.round() as u64;
            lines.push(format!("Audio: {} min {} s", seconds / 60, seconds % 60));
        }
    }
    lines.push(misheard_report::frozen_in_words(Some(frozen)));
    lines.join("\n") + "\n"
}

/// Such as "Clips: 12 (11 typed, 1 skipped)".
fn account(name: &str, total: usize, parts: &[(usize, &str)]) -> String {
    let parts = parts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
    let parts = Vec::from_iter(parts).join(", ");
    if parts.is_empty() { format!("{name}: {total}") } else { format!("{name}: {total} ({parts})") }
}

fn floor(between: &BetweenPeople, not_comparable: usize, is_sample: bool) -> Option<String> {
    let mut line = format!("{} between people: {:.1}%", between.measure, 100.0 * between.rate?);
    if let Some([low, high]) = between.interval.filter(|&ends| misheard_report::is_informative(ends)) {
        line += &format!(" (95% interval {:.1} to {:.1})", 100.0 * low, 100.0 * high);
    }
    if not_comparable > 0 {
        line += &format!(", without the {not_comparable} that either marked unintelligible or wrong language");
    }
    line += if is_sample {
        ". A sample favours hard clips, so the whole pool's rate may be lower."
    } else {
        ". References typed once cannot show that a system is better than that."
    };
    Some(line)
}
