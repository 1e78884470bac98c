//! The report as one page that works offline.

mod bands;
mod charts;
mod kept;
mod page;
mod price_chart;
mod row;
mod row_counts;
mod trend;

use std::collections::HashSet;

use misheard_core::gate::Gate;
use misheard_core::{ErrorKind, Row, Scored, Summary, bench};
use serde::Serialize;

use crate::layout::{Block, Section};
use crate::sections::{ListLimits, coverage, gate, resampling, sections, sections_with_gate, verdict};
use crate::words::{count, counted, is_letter_unit, name, printable};
use kept::{Kept, MAX_VALUES, PER_VALUE};
use page::Rows;
pub(crate) use page::{Basis, Page};
use row::PageRow;
use row_counts::PageCounts;

const LIST_LIMITS: ListLimits = ListLimits { confusions: 12, each_kind: 4, slices: 60, terms: 40, row_ids: 10 };

/// Gathers rows during a run, in bounded memory, and makes the page at its end.
pub struct HtmlReport {
    systems: Vec<String>,
    columns: Vec<String>,
    kept: Kept,
}

#[derive(Serialize)]
struct Data<'a> {
    systems: &'a [String],
    columns: &'a [String],
    languages: &'a [String],
    kinds: Vec<ErrorKind>,
    kind_bits: &'a [ErrorKind],
    by_letter: bool,
    seen: u64,
    counts: Vec<PageCounts<'a>>,
    rows: Vec<PlacedRow<'a>>,
}

#[derive(Serialize)]
struct PlacedRow<'a> {
    place: u64,
    audio: Option<String>,
    #[serde(flatten)]
    row: &'a PageRow,
}

impl HtmlReport {
    /// `columns` names the values in each row's [`misheard_core::Facts::columns`].
    pub fn new(systems: &[String], columns: &[String]) -> Self {
        Self { systems: systems.to_vec(), columns: columns.to_vec(), kept: Kept::new(columns.len()) }
    }

    /// Takes the next row, with one result per system.
    pub fn add(&mut self, row: &Row, scored: &[Scored]) {
        self.kept.add(row, scored);
    }

    /// The page. `inputs` are the files scored; `audio_link` turns a row's audio into a link from the page.
    pub fn render(&self, summary: &Summary, inputs: &[String], audio_link: &dyn Fn(&str) -> String) -> String {
        self.render_gated(summary, None, inputs, audio_link)
    }

    /// The same, led by the verdict of a gate if one was set.
    pub fn render_gated(
        &self,
        summary: &Summary,
        gate: Option<&Gate>,
        inputs: &[String],
        audio_link: &dyn Fn(&str) -> String,
    ) -> String {
        let mut sections = sections_with_gate(summary, gate, LIST_LIMITS);
        sections.rotate_right(usize::from(gate.is_some()));
        let page = Page {
            systems: summary.systems.iter().map(|system| system.name.as_str()).collect(),
            has_warnings: !summary.warnings.is_empty(),
            verdict: gate.map(gate::verdict).into_iter().chain(verdict(summary)).collect(),
            sections,
            basis: basis_of_run(inputs, basis(summary), [&summary.notes, &summary.warnings], &summary.signature),
            rows: Some(self.rows(summary, audio_link)),
        };
        page.to_string()
    }

    /// The audio of a bench's rows, each once: first of those that its text points to, then of the others, worst first.
    pub fn audio_of_bench(&self, summary: &bench::Summary) -> Vec<&str> {
        let sections = bench_sections(summary);
        let blocks = sections.iter().flat_map(|section| &section.parts).flat_map(|part| &part.blocks);
        let mentions = blocks.flat_map(|block| if let Block::Rows(_, rows) = block { &rows[..] } else { &[] });
        let mentioned = Vec::from_iter(mentions.map(|mention| &mention.id));
        let mut rows = self.kept.rows();
        rows.sort_by_cached_key(|(_, row)| mentioned.iter().position(|&id| *id == row.id).unwrap_or(usize::MAX));
        let mut seen = HashSet::new();
        rows.into_iter().map(|(_, row)| row.audio.as_str()).filter(|it| !it.is_empty() && seen.insert(*it)).collect()
    }

    pub fn render_bench(&self, summary: &bench::Summary, plan: &str, audio_link: &dyn Fn(&str) -> String) -> String {
        let bench::Scores { score, commands } = &summary.overall;
        let of_scoring = score.as_ref().map(basis).or(commands.as_ref().map(crate::commands::basis));
        let page = Page {
            systems: summary.systems.iter().map(|system| system.name.as_str()).collect(),
            has_warnings: !summary.warnings.is_empty(),
            verdict: crate::bench::verdict(summary),
            sections: bench_sections(summary),
            basis: crate::bench::basis(summary, plan, of_scoring.unwrap_or_default()),
            rows: score.as_ref().map(|score| {
                let mut rows = self.rows(score, audio_link);
                let kept = self.kept.rows();
                let silent = kept.iter().filter(|(_, row)| !row.audio.is_empty() && row.audio(audio_link).is_none());
                let silent = silent.count() as u64;
                let remark =
                    format!(" The folder lacks the audio of {}; --keep-audio saves it.", counted(silent, "row"));
                rows.left_out.extend((silent > 0).then_some(remark));
                rows
            }),
        };
        page.to_string()
    }

    fn rows(&self, summary: &Summary, audio_link: &dyn Fn(&str) -> String) -> Rows<'_> {
        let placed = |(place, row)| PlacedRow { place, row, audio: PageRow::audio(row, audio_link) };
        let rows: Vec<PlacedRow> = self.kept.rows().into_iter().map(placed).collect();
        let kept_ids = rows.iter().map(|placed| placed.row.id.as_str()).collect();
        let left_out = self.left_out(&rows);
        let by_letter = is_letter_unit(&summary.unit);
        let has_sentences = by_letter || rows.iter().any(|placed| placed.row.has_sentences);
        let Kept { counts, seen, .. } = &self.kept;
        let mut kinds = counts.kinds.clone();
        kinds.sort_unstable();
        let data = Data {
            systems: &self.systems,
            columns: &self.columns,
            languages: &summary.languages,
            kinds,
            kind_bits: &counts.kinds,
            by_letter,
            seen: *seen,
            counts: if rows.len() as u64 == *seen { Vec::new() } else { counts.for_page() },
            rows,
        };
        // Without a `<`, nothing in the data can end its element or open a comment.
        let data = serde_json::to_string(&data).expect("strings and numbers always serialise").replace('<', "\\u003c");
        Rows { kept_ids, left_out, has_sentences, data }
    }

    fn left_out(&self, rows: &[PlacedRow]) -> String {
        let seen = self.kept.seen;
        let kept = rows.len() as u64;
        let worst = self.kept.worst_count() as u64;
        let mut sentences = Vec::new();
        if kept == seen {
            sentences.push(format!("This page holds every row of the set ({}).", count(seen)));
        } else {
            sentences.push(format!(
                "This page holds {} of {} and leaves out {}: it keeps the {} whose errors weigh most.",
                count(kept),
                counted(seen, "row"),
                count(seen - kept),
                count(worst)
            ));
            if !self.columns.is_empty() {
                let first =
                    self.kept.values_left_out.then(|| format!(" of a column's first {}", count(MAX_VALUES as u64)));
                let most = PER_VALUE.rows;
                let first = first.unwrap_or_default();
                sentences.push(format!("It also keeps up to {most} for each slice value{first}."));
            }
            sentences.push("The figures above count every row, and --out saves them all.".into());
        }
        let cut = rows.iter().filter(|placed| placed.row.is_cut).count() as u64;
        sentences.extend((cut > 0).then(|| format!("Only the start is shown of {}.", counted(cut, "long row"))));
        sentences.join(" ")
    }
}

/// A bench's own sections, and then those of its overall run, whose rows the page holds.
fn bench_sections(summary: &bench::Summary) -> Vec<Section> {
    let bench::Scores { score, commands } = &summary.overall;
    let mut all = crate::bench::sections(summary);
    let titled = |section: Section| Section { title: format!("Commands: {}", section.title.to_lowercase()), ..section };
    all.extend(commands.iter().flat_map(crate::commands::page_sections).map(titled));
    all.extend(score.iter().flat_map(|score| sections(score, LIST_LIMITS)));
    all
}

fn basis(summary: &Summary) -> Basis {
    let units = summary.measure().1;
    let sizes =
        summary.systems.iter().map(|s| format!("{}: {} reference {units}", name(&s.name), count(s.totals.ref_len)));
    vec![
        ("Size", sizes.collect()),
        ("Coverage", summary.systems.iter().map(coverage).collect()),
        ("Unit", vec![summary.unit.clone()]),
        ("Language", Vec::from_iter((!summary.languages.is_empty()).then(|| printable(&summary.languages.join(", "))))),
        ("Normaliser", vec![summary.normalizer.to_string()]),
        ("Certainty", Vec::from_iter(resampling(summary))),
    ]
}

/// A report's `own` headings, among those that every report has.
pub(crate) fn basis_of_run(inputs: &[String], own: Basis, [notes, warnings]: [&[String]; 2], signature: &str) -> Basis {
    let all_printable = |texts: &[String]| texts.iter().map(|text| printable(text)).collect();
    let mut basis = vec![("Inputs", all_printable(inputs))];
    basis.extend(own);
    basis.extend([("Notes", all_printable(notes)), ("Warnings", all_printable(warnings))]);
    basis.push(("Signature", vec![printable(signature)]));
    basis.retain(|(_, lines)| !lines.is_empty());
    basis
}
