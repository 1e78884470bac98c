//! The report as one page that works offline.

mod charts;
mod kept;
mod row;

use std::collections::HashSet;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use misheard_core::{ErrorKind, Row, Scored, Summary, bench};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::layout::{Block, Section};
use crate::sections::{Room, coverage, resampling, sections, verdict};
use crate::words::{count, counted, is_letter_unit, name, printable};
use charts::{PlotView, TableView};
use kept::{Kept, MAX_VALUES, PER_VALUE};
use row::PageRow;

const ROOM: Room = Room { confusions: 12, slices: 60, row_ids: 10 };
const SCRIPT: &str = include_str!("../../assets/report.js");
const STYLE: &str = include_str!("../../assets/report.css");

/// Gathers rows during a run, in bounded memory, and makes the page at its end.
pub struct HtmlReport {
    systems: Vec<String>,
    columns: Vec<String>,
    kept: Kept,
}

#[derive(Template)]
#[template(path = "report.html")]
pub(crate) struct Page<'a> {
    pub systems: Vec<&'a str>,
    pub has_warnings: bool,
    pub verdict: Vec<String>,
    pub sections: Vec<Section>,
    pub basis: Basis,
    pub rows: Option<Rows<'a>>,
}

/// What a reader needs to judge the claim, under headings.
pub(crate) type Basis = Vec<(&'static str, Vec<String>)>;

/// The aligned rows that the page's script draws.
pub(crate) struct Rows<'a> {
    kept_ids: HashSet<&'a str>,
    left_out: String,
    data: String,
}

#[derive(Serialize)]
struct Data<'a> {
    systems: &'a [String],
    columns: &'a [String],
    kinds: Vec<ErrorKind>,
    by_letter: bool,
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
        let page = Page {
            systems: summary.systems.iter().map(|system| system.name.as_str()).collect(),
            has_warnings: !summary.warnings.is_empty(),
            verdict: verdict(summary),
            sections: sections(summary, ROOM),
            basis: basis_of_run(inputs, basis(summary), [&summary.notes, &summary.warnings], &summary.signature),
            rows: Some(self.rows(summary, audio_link)),
        };
        page.to_string()
    }

    /// A bench's own sections, and then those of its overall run, whose rows these are.
    pub fn render_bench(&self, summary: &bench::Summary, plan: &str, audio_link: &dyn Fn(&str) -> String) -> String {
        let bench::Scores { score, commands } = &summary.overall;
        let mut all = crate::bench::sections(summary);
        let titled =
            |section: Section| Section { title: format!("Commands: {}", section.title.to_lowercase()), ..section };
        all.extend(commands.iter().flat_map(crate::commands::page_sections).map(titled));
        all.extend(score.iter().flat_map(|score| sections(score, ROOM)));
        let of_scoring = score.as_ref().map(basis).or(commands.as_ref().map(crate::commands::basis));
        let page = Page {
            systems: summary.systems.iter().map(|system| system.name.as_str()).collect(),
            has_warnings: !summary.warnings.is_empty(),
            verdict: crate::bench::verdict(summary),
            sections: all,
            basis: crate::bench::basis(summary, plan, of_scoring.unwrap_or_default()),
            rows: score.as_ref().map(|score| self.rows(score, audio_link)),
        };
        page.to_string()
    }

    fn rows(&self, summary: &Summary, audio_link: &dyn Fn(&str) -> String) -> Rows<'_> {
        let placed = |(place, row)| PlacedRow { place, row, audio: PageRow::audio(row, audio_link) };
        let rows: Vec<PlacedRow> = self.kept.rows().into_iter().map(placed).collect();
        let kept_ids = rows.iter().map(|placed| placed.row.id.as_str()).collect();
        let left_out = self.left_out(&rows);
        let analysis = summary.systems.iter().find_map(|system| system.analysis.as_ref());
        let kinds = analysis.iter().flat_map(|analysis| analysis.kinds.keys().copied()).collect();
        let data = Data {
            systems: &self.systems,
            columns: &self.columns,
            kinds,
            by_letter: is_letter_unit(&summary.unit),
            rows,
        };
        // Without a `<`, nothing in the data can end its element or open a comment.
        let data = serde_json::to_string(&data).expect("strings and numbers always serialise").replace('<', "\\u003c");
        Rows { kept_ids, left_out, data }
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

impl Page<'_> {
    fn has_row(&self, id: &str) -> bool {
        self.rows.as_ref().is_some_and(|rows| rows.kept_ids.contains(id))
    }

    /// Lets the page's own script and style run, and audio load. Nothing else may.
    fn policy(&self) -> String {
        // A browser hashes the text after evening out its line ends.
        let [script, style] =
            [SCRIPT, STYLE].map(|text| BASE64_STANDARD.encode(Sha256::digest(text.replace('\r', ""))));
        format!(
            "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; \
            media-src file: http: https:; base-uri 'none'; form-action 'none'"
        )
    }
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
