//! What can be said of systems before there is a reference. No figure here is a measure of accuracy.

use misheard_core::bench::Summary;
use misheard_core::disagreement::{Disagreement, Distance, Output, Pair, Slice};

use crate::layout::{Block, Cell, Scale, Section, Table};
use crate::words::{count, counted, fraction, name, percent};

const MAX_SLICES: usize = 30;

pub(super) fn verdict(summary: &Summary, found: &Disagreement) -> Vec<String> {
    let recordings = counted(summary.recordings, "recording");
    let lead = format!("The set of {recordings} has no references, so nothing here says how often a system is right.");
    let pairs = found.pairs.iter().filter(|pair| pair.condition == found.condition);
    let mut pairs = Vec::from_iter(pairs.filter_map(|pair| Some((pair.distance.rate?, pair))));
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let both = |pair: &Pair| format!("{} and {}", name(&pair.a), name(&pair.b));
    let units = found.units;
    let distance = match pairs[..] {
        [] if summary.systems.len() == 1 => "Add a second system to see where they disagree.".into(),
        [] => "No two systems wrote anything that could be compared.".into(),
        [(rate, only)] => format!("{} disagree on {} of the {units}.", both(only), percent(rate)),
        [(least, nearest), .., (most, furthest)] => format!(
            "The systems disagree on {} of the {units} ({}) to {} ({}).",
            percent(least),
            both(nearest),
            percent(most),
            both(furthest)
        ),
    };
    vec![lead, distance]
}

fn cells(distance: &Distance, scale: Scale) -> [Cell; 4] {
    [
        Cell::percent(distance.rate),
        scale.bar(distance.rate, None, false),
        Cell::Figure(fraction(distance.edits, distance.length)),
        Cell::Figure(fraction(distance.identical, distance.recordings)),
    ]
}

fn table<'a>(names: &[&str], rows: impl Iterator<Item = (Vec<Cell>, &'a Distance)>) -> Block {
    let rows = Vec::from_iter(rows);
    let scale = Scale::holding(rows.iter().map(|(_, distance)| (distance.rate, None)));
    let label = scale.label("%");
    let head = names.iter().copied().chain(["disagreement", label.as_str(), "edits / length", "identical recordings"]);
    let rows = rows.into_iter().map(|(names, distance)| names.into_iter().chain(cells(distance, scale)).collect());
    Block::Table(Table::new(head, rows))
}

pub(super) fn sections(summary: &Summary, found: &Disagreement) -> Vec<Option<Section>> {
    let has_conditions = summary.conditions.len() > 1;
    let within = if has_conditions { format!(" in {}", name(&found.condition)) } else { String::new() };
    let pair = |pair: &'_ Pair| {
        let condition = has_conditions.then(|| Cell::name(&pair.condition));
        Vec::from_iter(condition.into_iter().chain([Cell::name(&pair.a), Cell::name(&pair.b)]))
    };
    let head = &["condition", "system", "against"][usize::from(!has_conditions)..];
    let pairs = (!found.pairs.is_empty()).then(|| table(head, found.pairs.iter().map(|it| (pair(it), &it.distance))));
    let key = format!(
        "Edits turn one normalised transcript into the other, and length counts the {} of the longer. Failures are left \
         out. Systems that agree can both be wrong, and the one that differs from the others can be the best.",
        found.units
    );
    let mut sections = vec![Section::keyed("How far the systems disagree", [Vec::from_iter(pairs).into()], &key)];

    for (by, slices) in &found.slices {
        let rows = slices.iter().take(MAX_SLICES).map(|Slice { value, distance }| (vec![Cell::name(value)], distance));
        let more =
            (slices.len() > MAX_SLICES).then(|| format!(" --json has all {} values.", count(slices.len() as u64)));
        let key = format!("Summed over all pairs of systems{within}.{}", more.unwrap_or_default());
        let title = format!("Disagreement by {}", name(by));
        sections.push(Section::keyed(&title, [vec![table(&[&name(by)], rows)].into()], &key));
    }

    let output = |it: &Output| {
        let figures = [it.recordings, it.empty, it.length].map(|figure| Cell::Figure(count(figure)));
        Vec::from_iter([Cell::name(&it.name)].into_iter().chain(figures))
    };
    let outputs =
        Table::new(["system", "recordings answered", "left empty", found.units], found.systems.iter().map(output));
    sections.push(Section::of(format!("What each system wrote{within}"), [vec![Block::Table(outputs)].into()]));
    sections
}

pub(super) fn passages(found: &Disagreement) -> Option<Section> {
    let key = "Marked words are those that not every system has. These are the worst places, not a fair sample, so do \
               not judge a system by them.";
    let blocks = (!found.passages.is_empty()).then(|| Block::Passages(found.passages.clone()));
    Section::keyed("Where they disagree most", [Vec::from_iter(blocks).into()], key)
}
