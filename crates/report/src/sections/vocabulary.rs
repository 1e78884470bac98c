//! How the words of a dialect and of a list of terms fared.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use misheard_core::Summary;
use misheard_core::summary::{Dialect, TermFigures, Terms};

use super::{ListLimits, analysed};
use crate::layout::{Block, Cell, Section, TRANSCRIBED_AS, Table};
use crate::words::{count, decimal, fraction, name, signed};

/// A table with a row for each of `named`, unless there are none.
fn table<'a, Figures: 'a, const N: usize>(
    of: &str,
    head: [&str; N],
    named: impl Iterator<Item = (&'a str, &'a Figures)>,
    cells: impl Fn(&Figures) -> [Cell; N],
) -> Option<Block> {
    let rows = named.map(|(label, figures)| [Cell::name(label)].into_iter().chain(cells(figures)).collect());
    let table = Table::new([name(of).as_str()].into_iter().chain(head), rows);
    (!table.rows.is_empty()).then_some(Block::Table(table))
}

pub(super) fn dialect_table<'a>(of: &str, named: impl Iterator<Item = (&'a str, &'a Dialect)>) -> Option<Block> {
    let head = ["raw WER", "faithful WER", "penalty", "hallucination", "overcorrection", "per 100 words"];
    table(of, head, named, |dialect| {
        [
            Cell::percent(dialect.raw_wer),
            Cell::percent(dialect.faithful_wer),
            Cell::Figure(signed(dialect.penalty)),
            Cell::percent(dialect.hallucination_rate),
            Cell::percent(dialect.overcorrection_rate),
            Cell::Figure(decimal(dialect.overcorrections_per_100_words, 2)),
        ]
    })
}

pub(super) fn dialect(summary: &Summary) -> Option<Section> {
    let named = analysed(summary).filter_map(|(system, analysis)| Some((&*system.name, analysis.dialect.as_ref()?)));
    let head = ["faithful variants", "overcorrections", "cause: normalization", "noise", "phonetic"];
    let counts = table("system", head, named.clone(), |dialect| {
        let causes = dialect.causes;
        [dialect.faithful_variants, dialect.overcorrections, causes.normalization, causes.noise, causes.phonetic]
            .map(|errors| Cell::Figure(count(errors)))
    });
    let key = "The hallucination rate is the share of errors that are not faithful variants; it does not mean \
        invented text. The overcorrection rate is the share of those in which a dialect word became the standard \
        one, also given per 100 reference words. Faithful WER forgives other spellings of what was said; the penalty is the points that those spellings cost.";
    Section::of("Dialect", [vec![dialect_table("system", named)?, Block::Aside(key.into()), counts?].into()])
}

pub(super) fn terms_table<'a>(of: &str, named: impl Iterator<Item = (&'a str, &'a Terms)>) -> Option<Block> {
    let head = ["B-WER", "U-WER", "precision", "recall", "right / spoken", "written", "invented"];
    table(of, head, named, |terms| {
        [
            Cell::percent(terms.b_wer),
            Cell::percent(terms.u_wer),
            Cell::percent(terms.precision),
            Cell::percent(terms.recall),
            Cell::Figure(fraction(terms.correct, terms.spoken)),
            Cell::Figure(count(terms.written)),
            Cell::Figure(count(terms.invented)),
        ]
    })
}

pub(super) fn terms(summary: &Summary, list_limits: ListLimits) -> Option<Section> {
    Section::of("Terms", [all_terms(summary).unwrap_or_default().into(), each_term(summary, list_limits).into()])
}

fn all_terms(summary: &Summary) -> Option<Vec<Block>> {
    let named = analysed(summary).filter_map(|(system, analysis)| Some((&*system.name, analysis.terms.as_ref()?)));
    let (_, first) = named.clone().next()?;
    let same_sizes = named.clone().all(|(_, t)| (t.b_ref_len, t.u_ref_len) == (first.b_ref_len, first.u_ref_len));
    let [b_size, u_size] = [first.b_ref_len, first.u_ref_len]
        .map(|size| if same_sizes { format!(" (N = {})", count(size)) } else { String::new() });
    let key = format!(
        "B-WER is the rate on the words of terms{b_size}, U-WER on all others{u_size}. \
        An invented term was written where it was not spoken."
    );
    Some(vec![terms_table("system", named)?, Block::Aside(key)])
}

/// A row for each term, with those that were wrong or invented most often first.
fn each_term(summary: &Summary, list_limits: ListLimits) -> Vec<Block> {
    let systems = Vec::from_iter(analysed(summary));
    let mut terms = BTreeMap::<&str, Vec<Option<&TermFigures>>>::new();
    for (at, (_, analysis)) in systems.iter().enumerate() {
        for term in &analysis.by_term {
            terms.entry(&term.term).or_insert_with(|| vec![None; systems.len()])[at] = Some(term);
        }
    }
    let mut terms = Vec::from_iter(terms);
    terms.sort_by_key(|(_, each)| Reverse(each.iter().flatten().map(|term| term.faults()).sum::<u64>()));
    let row = |(term, each): &(&str, Vec<Option<&TermFigures>>)| {
        let cells = each.iter().flat_map(|own| {
            let own = own.cloned().unwrap_or_default();
            let written = own.transcribed_as.iter().take(list_limits.each_kind.max(3)).map(|wrong| {
                format!("{} ×{}", wrong.text.as_deref().map_or("(deleted)".into(), name), count(wrong.count))
            });
            let invented = (own.invented > 0).then(|| format!("(invented ×{})", count(own.invented)));
            let written = Vec::from_iter(written.chain(invented)).join(", ");
            [Cell::Figure(fraction(own.correct, own.spoken)), Cell::Text(written)]
        });
        [Cell::name(term)].into_iter().chain(cells).collect()
    };
    let heads =
        systems.iter().flat_map(|(system, _)| [format!("{}: right", name(&system.name)), TRANSCRIBED_AS.into()]);
    let table = Table::new(["term".to_owned()].into_iter().chain(heads), terms.iter().take(list_limits.terms).map(row));
    let [shown, all] = [table.rows.len(), terms.len()].map(|terms| count(terms as u64));
    let left_out = format!("Showing {shown} of {all} terms, those most often wrong; --tables has them all.");
    let mut blocks = Vec::from_iter((!terms.is_empty()).then(|| Block::Table(table.named("each term"))));
    blocks.extend((terms.len() > list_limits.terms).then_some(Block::Aside(left_out)));
    blocks
}
