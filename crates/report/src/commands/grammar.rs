//! What a grammar makes of single sentences, and which of its own one slip would confuse.

use misheard_core::commands::summary::{ConfusablePair, Confusables, Slip, Trial};

use super::turn_list::account;
use super::{ListLimits, TERMINAL, left_out};
use crate::layout::{Block, Cell, Part, Section, Table};
use crate::terminal::unsigned;
use crate::words::name;

pub fn trial_terminal(trial: &Trial) -> String {
    let parts = trial.sentences.iter().map(|tried| {
        let heading = format!("{}: {}", name(&tried.transcript), if tried.accepted { "accepted" } else { "rejected" });
        let lines = account(tried.matched.as_ref(), tried.confidence, tried.reason, &tried.detail);
        Part { heading: Some(heading), blocks: lines.into_iter().map(Block::Text).collect() }
    });
    let sections = [Section::of("Sentences", parts), confusables(Some(&trial.confusable), TERMINAL)];
    unsigned(&Vec::from_iter(sections.into_iter().flatten()))
}

pub(super) fn confusables(found: Option<&Confusables>, list_limits: ListLimits) -> Option<Section> {
    let found = found.filter(|found| !found.pairs.is_empty())?;
    let row = |ConfusablePair { slip, sentences, commands }: &ConfusablePair| {
        let side = |at: usize| Cell::name(&format!("{} → {}", sentences[at], commands[at]));
        let slip = match slip {
            Slip::None => "none needed",
            Slip::Letter => "a letter",
            Slip::Word => "a lost word",
        };
        vec![side(0), side(1), Cell::Text(slip.into())]
    };
    let table = Table::new(["sentence", "confused with", "error"], found.pairs.iter().take(list_limits.rows).map(row));
    let mut blocks = vec![Block::Table(table)];
    blocks.extend(left_out(list_limits.rows, found.pairs.len(), "pairs"));
    blocks.extend(
        (!found.complete).then(|| Block::Aside("The search stopped at its limit, so there may be more.".into())),
    );
    let key = "One recognition error turns each sentence into the other, which then matches exactly, so no threshold can catch it. Where that would do harm, reword one of the pair.";
    Section::keyed("Sentences that one error would confuse", [blocks.into()], key)
}
