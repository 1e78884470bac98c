//! Who is better for whom: every system in every slice of a column.

use std::collections::HashMap;

use misheard_core::Summary;
use misheard_core::summary::{Comparison, Difference, Slice, System};

use super::comparisons::{chance, is_real, turned};
use super::slices::speakers_cell;
use super::{analysed, ranked};
use crate::layout::{Block, Cell, INTERVAL, Scale, Table};
use crate::words::{count, counted, listed, name, points, signed, signed_interval};

/// The chart has colours for this many.
pub(crate) const MAX_CHARTED: usize = 8;
const MAX_NAMED: usize = 5;

/// The best system overall against the best of the others in one slice.
struct Contest<'a> {
    rival: &'a str,
    /// The rival's rate less the best system's.
    test: Difference,
}

impl Contest<'_> {
    fn margin(&self) -> f64 {
        self.test.difference.unwrap_or(0.0)
    }

    fn is_lost(&self) -> bool {
        self.margin() < 0.0 && is_real(self.test.p_value)
    }
}

/// By slice. A rival that is really better goes before one that only looks better still.
fn contests<'a>(summary: &'a Summary, best: &System, column: &str) -> HashMap<&'a str, Contest<'a>> {
    let mut contests = HashMap::<&str, Contest>::new();
    for Comparison { a, b, slices, .. } in summary.comparisons.iter().filter(|it| [&it.a, &it.b].contains(&&best.name))
    {
        for slice in slices.get(column).into_iter().flatten() {
            let (rival, test) = if *a == best.name { (b, slice.test) } else { (a, turned(slice.test)) };
            let contest = Contest { rival, test };
            let rank = |contest: &Contest| (!contest.is_lost(), contest.margin());
            if contests.get(slice.value.as_str()).is_none_or(|known| rank(&contest) < rank(known)) {
                contests.insert(&slice.value, contest);
            }
        }
    }
    contests
}

/// The slices that the best system really loses, with the largest loss first.
fn losses(contests: &HashMap<&str, Contest<'_>>) -> Vec<String> {
    let mut lost = Vec::from_iter(contests.iter().filter(|(_, contest)| contest.is_lost()));
    lost.sort_by(|a, b| a.1.margin().total_cmp(&b.1.margin()).then(a.0.cmp(b.0)));
    let in_words = |(value, contest): (&&str, &Contest)| {
        format!("{} (to {}, by {})", name(value), name(contest.rival), points(contest.margin()))
    };
    lost.into_iter().map(in_words).collect()
}

/// A sentence for each column in which the best system overall is really worse than another.
pub(super) fn where_the_best_loses(summary: &Summary) -> Vec<String> {
    let Some(&best) = ranked(summary).first() else { return Vec::new() };
    let in_words = |column: &String| {
        let lost = losses(&contests(summary, best, column));
        (!lost.is_empty())
            .then(|| format!("By {}, {} loses in {}.", name(column), name(&best.name), listed(&lost, MAX_NAMED)))
    };
    best.analysis.iter().flat_map(|analysis| analysis.slices.keys()).filter_map(in_words).collect()
}

/// Nothing unless two systems have the column.
pub(super) fn blocks(summary: &Summary, column: &str, list_limits: usize) -> Vec<Block> {
    let by_value = |slices| HashMap::<&str, &Slice>::from_iter(<[Slice]>::iter(slices).map(|it| (&*it.value, it)));
    let systems =
        analysed(summary).filter_map(|(system, analysis)| Some((system, by_value(analysis.slices.get(column)?))));
    let systems = Vec::from_iter(systems);
    let best = ranked(summary).into_iter().find_map(|it| Some((it, it.analysis.as_ref()?.slices.get(column)?)));
    let Some((best, all)) = best.filter(|_| systems.len() > 1) else { return Vec::new() };
    let contests = contests(summary, best, column);
    let is_lost = |slice: &Slice| contests.get(slice.value.as_str()).is_some_and(Contest::is_lost);
    let shown = super::slices::first(all, list_limits, |slice| (!is_lost(slice), slice.thin));

    let of_systems =
        |slice: &Slice| Vec::from_iter(systems.iter().map(|(_, own)| own.get(slice.value.as_str()).copied()));
    let scale = Scale::holding(shown.iter().flat_map(|it| of_systems(it)).flatten().map(super::slices::charted));
    let has_speakers = all.iter().any(super::slices::counts_speakers);
    let has_chart = systems.len() <= MAX_CHARTED;
    let row = |slice: &&Slice| {
        let each = of_systems(slice);
        let contest = contests.get(slice.value.as_str());
        let test = contest.map(|contest| contest.test).unwrap_or_default();
        let dot = |own: &Option<&Slice>| {
            let (rate, interval) = super::slices::charted((*own)?);
            scale.mark(rate, interval, (*own)?.thin)
        };
        let result = match contest {
            Some(contest) if contest.is_lost() => "loses",
            Some(_) if is_real(test.p_value) => "wins",
            _ if test.p_value.is_some() => "could be chance",
            _ if slice.thin => "thin",
            _ => "",
        };
        let mut cells = vec![Cell::name(&slice.value)];
        cells.extend(has_speakers.then(|| speakers_cell(slice.speakers)));
        cells.extend(each.iter().map(|own| Cell::percent(own.and_then(|own| own.totals.rate))));
        cells.extend(has_chart.then(|| Cell::Dots(each.iter().map(dot).collect())));
        cells.extend((systems.len() > 2).then(|| Cell::Text(contest.map(|it| name(it.rival)).unwrap_or_default())));
        cells.extend([signed(test.difference), signed_interval(test.interval), chance(test.p_value)].map(Cell::Figure));
        cells.push(Cell::Text(result.into()));
        cells
    };
    let names = Vec::from_iter(systems.iter().map(|(system, _)| name(&system.name)));
    let mut head = vec![name(column)];
    head.extend(has_speakers.then(|| "speakers".into()));
    head.extend(names.iter().cloned().chain(has_chart.then(|| scale.label("%"))));
    head.extend((systems.len() > 2).then(|| "rival".into()));
    head.extend(["lead", INTERVAL, "corrected p", "result"].map(String::from));
    let table = Table { series: if has_chart { names } else { Vec::new() }, ..Table::new(head, shown.iter().map(row)) };

    let winner = name(&best.name);
    let lost = losses(&contests);
    let tested = contests.values().filter(|contest| contest.test.p_value.is_some()).count() as u64;
    let lead = match tested {
        0 => "No slice is large enough to test the systems in.".to_owned(),
        _ if lost.is_empty() => {
            format!("{winner} is best overall, and is not clearly worse in any of {}.", counted(tested, "tested slice"))
        }
        _ => format!("{winner} is best overall, but loses in {}.", listed(&lost, MAX_NAMED)),
    };
    let mut key = format!(
        "The lead (in points) and the result compare {winner} with the best other system in each slice. \
        The p-values are corrected for all slices of the column and all pairs of systems."
    );
    key.extend((shown.len() < all.len()).then(|| {
        format!(" Showing {} of {} slices; --tables has them all.", count(shown.len() as u64), count(all.len() as u64))
    }));
    vec![Block::Text(lead), Block::Table(table), Block::Aside(key)]
}
