//! Turns an audit into sections.

use misheard_core::audit::{
    AgainstSystems, Audit, Closeness, Leakage, Mistake, Repeated, SEEN_COLUMN, SeenRow, ThinSlice,
};
use misheard_core::ratio;

use crate::layout::{Block, Cell, Section, Table};
use crate::words::{count, counted, fraction, frozen_in_words, joined, name, percent};

const SHOWN: usize = 8;
const SHOWN_IDS: usize = 3;
const SHOWN_CHARACTERS: usize = 100;

pub(crate) fn audit_sections(audit: &Audit) -> Vec<Section> {
    let checks = &audit.checks;
    let against = audit.against_systems.as_ref();
    let sections = [
        Section::lead(verdict(audit)),
        Section::of("Checks", [overview(audit).into()]),
        audit.leakage.as_ref().and_then(|leakage| overlap(audit.rows, leakage)),
        against.and_then(closeness),
        against.and_then(|against| mistakes(&against.likely_mistakes)),
        listed("Duplicate ids", &["id"], &checks.duplicate_ids, |id| vec![Cell::name(id)]),
        listed("Duplicate texts", &["text", "rows", "ids"], &checks.duplicate_texts, repeated),
        listed("Empty rows", &["id"], &checks.empty_rows, |id| vec![Cell::name(id)]),
        listed("Leftover tags", &["tag", "rows", "ids"], &checks.tags, repeated),
        listed("Too thin to support a claim", &["slice", "rows", "N"], &audit.thin_slices, thin),
    ];
    sections.into_iter().flatten().collect()
}

/// What was found, with what spoils a test most first.
fn verdict(audit: &Audit) -> Vec<String> {
    let checks = &audit.checks;
    let against = audit.against_systems.as_ref();
    // Few rows in the slice of those seen in training is no fault.
    let thin = audit.thin_slices.iter().filter(|slice| slice.column.as_deref() != Some(SEEN_COLUMN)).count();
    let found = [
        (audit.leakage.as_ref().map_or(0, |it| it.seen_rows.len()), "row", " seen in training"),
        (
            against.map_or(0, |it| it.suspicions.len()),
            "sign",
            " that the references were edited from a system's output",
        ),
        (against.map_or(0, |it| it.likely_mistakes.len()), "place", " where all systems agree against the reference"),
        (checks.duplicate_ids.len(), "duplicate id", ""),
        (checks.duplicate_texts.len(), "duplicate text", ""),
        (checks.empty_rows.len(), "empty row", ""),
        (checks.tags.len(), "kind", " of leftover tag"),
        (thin, "slice", " too small to judge by"),
    ];
    let found = found.into_iter().filter(|found| found.0 > 0);
    let found = Vec::from_iter(found.map(|(number, noun, rest)| counted(number as u64, noun) + rest));
    let found = if found.is_empty() { "no fault".into() } else { joined(&found, "and") };
    let lead = format!("The audit of {} found {found}.", counted(audit.rows, "row"));
    let shared = audit.leakage.as_ref().and_then(|it| it.overlap.speaker).filter(|&rows| rows > 0);
    let shared = shared.map(|rows| format!("The speakers of {} are in the training data too.", counted(rows, "row")));
    let unchecked = audit.leakage.is_none().then(|| "To check for overlap with training data, give --train.".into());
    [lead].into_iter().chain(shared).chain(unchecked).collect()
}

fn overview(audit: &Audit) -> Vec<Block> {
    let checks = &audit.checks;
    let against = audit.against_systems.as_ref();
    let compared = against.filter(|against| against.systems.len() > 1);
    let found = [
        ("rows seen in training", audit.leakage.as_ref().map(|leakage| leakage.seen_rows.len()).ok_or("--train")),
        ("signs of corrected output", against.map(|against| against.suspicions.len()).ok_or("--hyp")),
        ("likely reference mistakes", compared.map(|against| against.likely_mistakes.len()).ok_or("two --hyp")),
        ("duplicate ids", Ok(checks.duplicate_ids.len())),
        ("duplicate texts", Ok(checks.duplicate_texts.len())),
        ("empty rows", Ok(checks.empty_rows.len())),
        ("kinds of leftover tag", Ok(checks.tags.len())),
        ("thin slices", Ok(audit.thin_slices.len())),
    ];
    let row = |(check, found): (&str, Result<usize, &str>)| {
        let figure = found.map_or_else(|flag| format!("needs {flag}"), |found| count(found as u64));
        vec![Cell::Text(check.into()), Cell::Figure(figure)]
    };
    vec![
        Block::Table(Table::new(["check", "found"], found.map(row))),
        Block::Aside(frozen_in_words(audit.frozen.as_ref())),
    ]
}

fn overlap(rows: u64, Leakage { training_rows, clean, overlap, seen_rows }: &Leakage) -> Option<Section> {
    let ways = [
        ("id", overlap.id),
        ("text", overlap.text),
        ("near text", overlap.near_text),
        ("speaker", overlap.speaker),
        ("audio", overlap.audio),
    ];
    let way = |(way, shared): (&str, Option<u64>)| {
        let share = shared.map_or(String::new(), |shared| percent(ratio(shared, rows)));
        vec![Cell::Text(way.into()), Cell::Figure(shared.map_or("not compared".into(), count)), Cell::Figure(share)]
    };
    let seen = |row: &SeenRow| {
        let found_in = Cell::Text(row.training_id.as_deref().map(name).unwrap_or_default());
        vec![Cell::name(&row.id), Cell::Text(row.shares.join(", ").replace('_', " ")), found_in]
    };
    let clean = count(*clean);
    let all = counted(rows, "row");
    let training = counted(*training_rows, "training row");
    let totals = vec![
        Block::Text(format!("Checked against {training}, {clean} of {all} are clean.")),
        Block::Table(Table::new(["shared", "rows", "share"], ways.map(way))),
        Block::Aside("A row may share several things. A shared speaker alone leaves it clean.".into()),
    ];
    let examples = first(&["seen row", "shares", "text found in"], seen_rows, seen);
    Section::of("Overlap with training", [totals.into(), examples.into()])
}

fn closeness(against: &AgainstSystems) -> Option<Section> {
    let row = |system: &Closeness| {
        let places = system.alone_right + system.alone_wrong;
        vec![
            Cell::name(&system.name),
            Cell::percent(ratio(system.alone_right, places)),
            Cell::Figure(fraction(system.alone_right, places)),
            Cell::Figure(fraction(system.spellings_shared, system.spellings)),
        ]
    };
    let key = format!(
        "This counts the {} that every system has. A system is alone where all the others agree on something else. If the references usually side with one system there, they may have been edited from its output.",
        counted(against.compared_rows, "row")
    );
    let table =
        Table::new(["system", "right when alone", "places", "spellings shared"], against.systems.iter().map(row));
    let blocks = vec![Block::Table(table), Block::Aside(key)];
    Section::of("Which system the references side with", [blocks.into()]).filter(|_| against.systems.len() > 1)
}

fn mistakes(all: &[Mistake]) -> Option<Section> {
    let row = |mistake: &Mistake| {
        let reference = format!("{} [{}] {}", mistake.before, cut(&mistake.reference), mistake.after);
        let hypothesis = if mistake.hypothesis.is_empty() { "(nothing)".into() } else { cut(&mistake.hypothesis) };
        vec![Cell::name(&mistake.id), Cell::name(reference.trim()), Cell::name(&hypothesis)]
    };
    listed("Likely reference mistakes: listen before changing any", &["row", "reference", "every system"], all, row)
}

fn repeated(Repeated { text, rows }: &Repeated) -> Vec<Cell> {
    let ids = rows.iter().take(SHOWN_IDS).map(|id| name(id)).chain((rows.len() > SHOWN_IDS).then(|| "…".into()));
    vec![Cell::name(&cut(text)), Cell::Figure(count(rows.len() as u64)), Cell::Text(Vec::from_iter(ids).join(", "))]
}

fn thin(slice: &ThinSlice) -> Vec<Cell> {
    let part = slice.column.as_ref().zip(slice.value.as_ref());
    let label = part.map_or("the whole set".into(), |(column, value)| format!("{}: {}", name(column), name(value)));
    vec![Cell::Text(label), Cell::Figure(count(slice.utterances)), Cell::Figure(count(slice.ref_len))]
}

fn cut(text: &str) -> String {
    text.char_indices().nth(SHOWN_CHARACTERS).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn listed<T>(title: &str, head: &[&str], all: &[T], row: impl Fn(&T) -> Vec<Cell>) -> Option<Section> {
    Section::of(title, [first(head, all, row).into()])
}

/// A table of as many as there is room for.
fn first<T>(head: &[&str], all: &[T], row: impl Fn(&T) -> Vec<Cell>) -> Vec<Block> {
    let table = (!all.is_empty()).then(|| Block::Table(Table::new(head, all.iter().take(SHOWN).map(row))));
    let more = format!("Showing {SHOWN} of {}; --json has them all.", count(all.len() as u64));
    table.into_iter().chain((all.len() > SHOWN).then_some(Block::Aside(more))).collect()
}
