//! Marks and capitals, where they were scored.

use misheard_core::Summary;
use misheard_core::summary::{Capitals, Punctuation};

use crate::layout::{Block, Cell, Section, Table};
use crate::words::{count, fraction};

const MARKS: [(&str, &str); 6] = [
    (".", "full stop"),
    (",", "comma"),
    ("?", "question mark"),
    ("!", "exclamation mark"),
    (":", "colon"),
    (";", "semicolon"),
];

pub(super) fn punctuation(summary: &Summary) -> Option<Section> {
    let scored = summary
        .systems
        .iter()
        .filter_map(|system| Some((&*system.name, system.punctuation.as_ref()?, system.capitals?)));
    scored.clone().next()?;
    let totals = |(name, punctuation, capitals): (&str, &Punctuation, Capitals)| {
        let counts = punctuation.counts;
        let mut cells = vec![Cell::name(name), Cell::percent(punctuation.rate)];
        cells.push(Cell::Figure(fraction(punctuation.errors, punctuation.errors + counts.hits)));
        cells.extend([counts.substitutions, counts.deletions, counts.insertions].map(|n| Cell::Figure(count(n))));
        cells.extend([Cell::percent(capitals.rate), Cell::Figure(fraction(capitals.errors, capitals.words))]);
        cells
    };
    let head = ["system", "punctuation", "errors / marks", "S", "D", "I", "capitals", "errors / words"];
    let mut blocks = vec![Block::Table(Table::new(head, scored.clone().map(totals)))];

    let by_mark = MARKS.iter().flat_map(|&(symbol, mark)| {
        scored.clone().filter_map(move |(name, punctuation, _)| {
            let figures = punctuation.marks.get(symbol)?;
            let mut cells = vec![Cell::Text(mark.into()), Cell::name(name)];
            cells.extend([figures.precision, figures.recall, Some(figures.f1)].map(Cell::percent));
            cells.extend([fraction(figures.correct, figures.reference), count(figures.hypothesis)].map(Cell::Figure));
            Some(cells)
        })
    });
    let by_mark =
        Table::new(["mark", "system", "precision", "recall", "F1", "right / in reference", "written"], by_mark);
    blocks.extend((!by_mark.rows.is_empty()).then_some(Block::Table(by_mark)));
    let key = "The punctuation rate is the share of marks that are wrong, lost or added. The capitals rate is the \
        share of right words whose capitals differ from the reference's. Neither is part of the rate of the words.";
    blocks.push(Block::Aside(key.into()));
    Section::of("Punctuation and capitals", [blocks.into()])
}
