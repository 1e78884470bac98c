//! From a text to the one reading that is returned.

use misheard_core::commands::{Prediction, Slot};

use crate::graph::Graph;
use crate::hypothesis::Hypothesis;
use crate::search::{Found, Search};
use crate::words::Reader;
use crate::{Error, repairs};

const MAX_TEXT_BYTES: usize = 64 << 10;

/// The command that a text stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Understood {
    /// The intent's name in the grammar.
    pub intent: String,
    /// Names and values, by name. Numbers are in digits, with a decimal point in every language.
    pub slots: Vec<(String, String)>,
    /// 1 for an exact match, else from 0.5 to under 1. It orders matches and is no probability.
    pub confidence: f64,
}

impl From<Understood> for Prediction {
    fn from(understood: Understood) -> Self {
        let slot = |(name, value): (String, String)| Slot {
            is_number: value.parse::<f64>().is_ok(),
            name,
            value,
            optional: false,
        };
        Self {
            intent: Some(understood.intent),
            slots: understood.slots.into_iter().map(slot).collect(),
            confidence: Some(understood.confidence),
            ..Self::default()
        }
    }
}

/// Matches texts against one grammar.
pub struct Matcher<'a> {
    graph: &'a Graph,
    reader: Reader,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(graph: &'a Graph, reader: Reader) -> Self {
        Self { graph, reader }
    }

    /// The exact or else the nearest match, or `None` if nothing is near or two meanings are equally near.
    /// The caller applies its threshold. Only a text past a limit is an error.
    pub fn understand(&mut self, text: &str) -> Result<Option<Understood>, Error> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(Error::new(format!("the text is longer than the limit of {} KiB", MAX_TEXT_BYTES >> 10)));
        }
        let mut hypothesis = Hypothesis::new(text, self.graph, &mut self.reader);
        if hypothesis.spans.is_empty() {
            return Ok(None);
        }
        let mut found = self.readings(&hypothesis, false)?;
        if found.is_empty() {
            hypothesis.add_repairs(self.graph);
            found = self.readings(&hypothesis, true)?;
        }
        let mut found = found.into_iter();
        let Some((intent, best)) = found.next() else { return Ok(None) };
        let rival = found.find(|other| other.0 != intent || other.1.slots != best.slots);
        let confidence = match best.rank.cost {
            0 => Some(1.0),
            cost => repairs::confidence(cost, best.words_matched, rival.map(|rival| rival.1.rank.cost)),
        };
        Ok(confidence.map(|confidence| Understood { intent: intent.to_owned(), slots: best.slots, confidence }))
    }

    /// Best first. Blocks are in the order of their intents' names, which settles a tie.
    fn readings(&self, hypothesis: &Hypothesis<'_>, repair: bool) -> Result<Vec<(&'a str, Found)>, Error> {
        let mut search = Search::new(self.graph, hypothesis, repair);
        let mut readings = Vec::new();
        for block in &self.graph.blocks {
            if !block.keywords.is_empty() && !block.keywords.iter().any(|keyword| hypothesis.has(keyword)) {
                continue;
            }
            for mut found in search.from(block.start)? {
                let unfilled = |fixed: &&(String, String)| found.slots.iter().all(|slot| slot.0 != fixed.0);
                found.slots.extend(Vec::from_iter(block.slots.iter().filter(unfilled).cloned()));
                found.slots.sort();
                readings.push((block.intent.as_str(), found));
            }
        }
        readings.sort_by_key(|reading| reading.1.rank);
        Ok(readings)
    }
}
