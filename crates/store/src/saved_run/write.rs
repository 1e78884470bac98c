//! Writing a saved run.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use misheard_core::summary::Totals;
use misheard_core::{ErrorKind, LineCounts, Row, Scored, Severity, Side, Summary, UnknownPair};
use serde::{Serialize, Serializer};

use super::{FORMAT, MANIFEST, Manifest, RUN, SUMMARY, UNKNOWN_PAIRS};
use crate::draft_folder::DraftFolder;
use crate::{Error, fault};

#[derive(Serialize)]
struct Utterance<'a> {
    id: &'a str,
    system: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    speaker: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    recording: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    language: &'a str,
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    columns: &'a serde_json::Map<String, serde_json::Value>,
    reference: &'a str,
    /// `None` where the system gave nothing.
    hypothesis: Option<&'a str>,
    #[serde(flatten)]
    totals: Totals,
    weighted_rate: Option<f64>,
    severity: Option<f64>,
    severity_parts: Option<BTreeMap<String, f64>>,
    /// The errors and N of each kind that has either.
    kinds: BTreeMap<ErrorKind, [u64; 2]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    lines: &'a [LineCounts],
    #[serde(serialize_with = "steps")]
    alignment: &'a Scored,
}

#[derive(Serialize)]
struct Step<'a> {
    op: &'static str,
    #[serde(rename = "ref")]
    reference: Option<&'a str>,
    #[serde(rename = "hyp")]
    hypothesis: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<ErrorKind>,
    /// In a long recording. It holds until the next step that has one, as does the speaker.
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speaker: Option<&'a str>,
    /// Where the units are letters, whether a space stands before this one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ref_space: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hyp_space: bool,
}

fn steps<'a, S: Serializer>(scored: &&'a Scored, serializer: S) -> Result<S::Ok, S::Error> {
    let mut times = scored.layout.times.iter().peekable();
    let mut speakers = scored.layout.speakers.iter().peekable();
    serializer.collect_seq((0..).zip(scored.alignment.steps()).map(|(at, step)| {
        let time = times.next_if(|mark| mark.0 == at).map(|mark| mark.1);
        let speaker = speakers.next_if(|mark| mark.0 == at).map(|mark| mark.1.as_str());
        let unit = |side: Option<Side<'a>>| side.map(|side| side.unit);
        let has_space =
            |side: usize| scored.layout.spaces.as_ref().is_some_and(|it| it[side].binary_search(&at).is_ok());
        Step {
            op: step.op.name(),
            reference: unit(step.reference),
            hypothesis: unit(step.hypothesis),
            kind: step.kind,
            time,
            speaker,
            ref_space: has_space(0),
            hyp_space: has_space(1),
        }
    }))
}

/// A run being saved. Dropping it before [`RunWriter::finish`] leaves no trace.
pub struct RunWriter {
    draft: DraftFolder,
    systems: Vec<String>,
    columns: Vec<String>,
    references: u128,
}

impl RunWriter {
    /// `folder` must be new, empty or an earlier run, which is then replaced.
    pub fn create(folder: &Path, systems: &[String], columns: &[String]) -> Result<Self, Error> {
        let draft = DraftFolder::create(folder, &RUN)?;
        let pairs = folder.join(UNKNOWN_PAIRS);
        if pairs.exists() && has_marks(&pairs) {
            return Err(fault(
                &pairs,
                "this file was edited and a new run would overwrite it; move it out of the folder first",
            ));
        }
        Ok(Self { draft, systems: systems.to_vec(), columns: columns.to_vec(), references: 0 })
    }

    /// Adds a line for each system that was scored on `row`.
    pub fn add(&mut self, row: &Row, scored: &[Scored]) -> Result<(), Error> {
        let mut digest = [0; 16];
        blake3::Hasher::new()
            .update(row.id.as_bytes())
            .update(b"\0")
            .update(row.reference.text.trim().as_bytes())
            .finalize_xof()
            .fill(&mut digest);
        self.references = self.references.wrapping_add(u128::from_le_bytes(digest));

        let columns =
            &self.columns.iter().cloned().zip(row.facts.columns.iter().map(|value| value.as_str().into())).collect();
        for ((system, scored), hypothesis) in
            self.systems.iter().zip(scored).zip(&row.hypotheses).filter(|entry| !entry.0.1.skipped)
        {
            let utterance = Utterance {
                id: &row.id,
                system,
                speaker: &row.facts.speaker,
                recording: &row.facts.recording,
                language: &row.facts.language,
                columns,
                reference: &row.reference.text,
                hypothesis: (!hypothesis.missing).then_some(&hypothesis.transcript.text),
                totals: scored.counts.into(),
                weighted_rate: scored.weighted_rate(),
                severity: scored.severity.as_ref().map(Severity::total),
                severity_parts: scored.severity.as_ref().map(Severity::parts),
                kinds: scored.kinds.iter().copied().collect(),
                lines: &scored.lines,
                alignment: scored,
            };
            self.draft.add_row(&utterance)?;
        }
        Ok(())
    }

    /// Writes the rest and moves the run into place.
    pub fn finish(
        self,
        summary: &Summary,
        inputs: &[String],
        unknown_pairs: Option<&[UnknownPair]>,
    ) -> Result<(), Error> {
        let manifest = Manifest {
            format: FORMAT.tag.into(),
            version: FORMAT.version,
            inputs: inputs.to_vec(),
            references: format!("{:032x}", self.references),
        };
        self.draft.finish(|new| {
            fs::write(new.join(SUMMARY), serde_json::to_string_pretty(summary)? + "\n")?;
            fs::write(new.join(MANIFEST), serde_json::to_string_pretty(&manifest)? + "\n")?;
            unknown_pairs.map_or(Ok(()), |pairs| write_pairs(&new.join(UNKNOWN_PAIRS), pairs))
        })
    }
}

/// A row that is not marked starts with its empty `kind`.
fn has_marks(pairs: &Path) -> bool {
    let unmarked = |row: csv::Result<csv::StringRecord>| row.is_ok_and(|row| row.get(0) == Some(""));
    !csv::Reader::from_path(pairs).is_ok_and(|mut table| table.records().all(unmarked))
}

fn write_pairs(path: &Path, pairs: &[UnknownPair]) -> io::Result<()> {
    // A spreadsheet would run a cell that starts like a formula.
    let text = |cell: &str| {
        if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell.to_owned() }
    };
    let mut table = csv::Writer::from_path(path)?;
    table.write_record(["kind", "ref_word", "hyp_word", "count", "example_id", "example"])?;
    for UnknownPair { reference, hypothesis, count, example_id, example } in pairs {
        table.write_record([
            String::new(),
            text(reference),
            text(hypothesis),
            count.to_string(),
            text(example_id),
            text(example),
        ])?;
    }
    table.flush()
}
