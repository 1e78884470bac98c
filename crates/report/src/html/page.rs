//! The page around a report's sections: its style, its script and what they may do.

use std::collections::HashSet;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::charts::{PlotView, TableView};
use super::price_chart::PriceChartView;
use super::trend::TrendView;
use crate::layout::{Block, Cell, Section, Table};
use crate::tables::Labels;
use crate::words::name;

const STYLE: &str = include_str!("../../assets/report.css");
/// Each comes after those that it imports.
const FOR_ALL: [&str; 2] = [include_str!("../../assets/dom.js"), include_str!("../../assets/pictures.js")];
const FOR_ROWS: [&str; 6] = [
    include_str!("../../assets/data.js"),
    include_str!("../../assets/search.js"),
    include_str!("../../assets/cells.js"),
    include_str!("../../assets/alignment.js"),
    include_str!("../../assets/filters.js"),
    include_str!("../../assets/report.js"),
];
const FOR_TURNS: &str = include_str!("../../assets/turns.js");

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
    pub(super) kept_ids: HashSet<&'a str>,
    pub(super) left_out: String,
    pub(super) has_sentences: bool,
    pub(super) data: String,
}

/// The head and the rows as JSON. With no `<` or `&`, nothing in it is read as markup.
fn turn_data(table: &Table) -> String {
    let text = |cell: &Cell| if let Cell::Text(text) = cell { text.clone() } else { String::new() };
    let rows = table.rows.iter().map(|row| Vec::from_iter(row.iter().map(text)));
    let json = serde_json::json!(Vec::from_iter([table.head.clone()].into_iter().chain(rows))).to_string();
    json.replace('<', "\\u003c").replace('&', "\\u0026")
}

impl Page<'_> {
    fn has_row(&self, id: &str) -> bool {
        self.rows.as_ref().is_some_and(|rows| rows.kept_ids.contains(id))
    }

    /// The modules as one, since a page of one file has nowhere to import from.
    fn script(&self) -> String {
        let modules = FOR_ALL.iter().chain(FOR_ROWS.iter().filter(|_| self.rows.is_some()));
        let mut blocks = self.sections.iter().flat_map(|section| &section.parts).flat_map(|part| &part.blocks);
        let modules = modules.chain(blocks.any(|block| matches!(block, Block::Turns(_))).then_some(&FOR_TURNS));
        let lines = modules.flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
        Vec::from_iter(lines).join("\n")
    }

    /// Lets the page's own script and style run, its audio load, and its charts become pictures. Nothing else may.
    fn policy(&self) -> String {
        // A browser hashes the text after evening out its line ends.
        let [script, style] =
            [&self.script(), STYLE].map(|text| BASE64_STANDARD.encode(Sha256::digest(text.replace('\r', ""))));
        format!(
            "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; img-src data:; \
            media-src file: http: https:; base-uri 'none'; form-action 'none'"
        )
    }
}
