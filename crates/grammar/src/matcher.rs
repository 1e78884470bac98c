//! From a text to the one reading that is returned, or to the reason why none is.

use misheard_core::commands::{Prediction, Slot};

use crate::Error;
use crate::explanation::Explanation;
use crate::graph::Graph;
use crate::hypothesis::Hypothesis;
use crate::repairs::{self, CLEAR_MARGIN, Cost, MIN_CONFIDENCE, Mode};
use crate::search::{Found, Obstacle, Search};
use crate::words::Reader;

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

/// One way to take a text.
struct Reading<'a> {
    intent: &'a str,
    found: Found,
}

impl Reading<'_> {
    fn understood(&self, confidence: f64) -> Understood {
        Understood { intent: self.intent.to_owned(), slots: self.found.slots.clone(), confidence }
    }

    /// Where a wildcard begins and ends makes no other meaning.
    fn means_the_same(&self, other: &Self) -> bool {
        self.intent == other.intent && self.found.without_wildcards == other.found.without_wildcards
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

    /// The exact or else the nearest match. `None` if nothing is near, another meaning is as near, or a word blocks it.
    /// The caller applies its threshold. Only a text past a limit is an error.
    pub fn understand(&mut self, text: &str) -> Result<Option<Understood>, Error> {
        Ok(self.interpret(text)?.0)
    }

    /// The same as a prediction, which says why it came out so.
    pub fn predict(&mut self, text: &str) -> Result<Prediction, Error> {
        let (understood, explanation) = self.interpret(text)?;
        let prediction = understood.map(Prediction::from).unwrap_or_default();
        Ok(Prediction { reason: Some(explanation.reason()), explanation: Some(explanation.to_string()), ..prediction })
    }

    /// Each exact match, best first.
    pub(crate) fn exact(&mut self, text: &str) -> Result<Vec<Understood>, Error> {
        let hypothesis = Hypothesis::new(text, self.graph, &mut self.reader);
        Ok(self.readings(&hypothesis, Mode::Exact)?.iter().map(|reading| reading.understood(1.0)).collect())
    }

    fn interpret(&mut self, text: &str) -> Result<(Option<Understood>, Explanation), Error> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(Error::new(format!("the text is longer than the limit of {} KiB", MAX_TEXT_BYTES >> 10)));
        }
        let mut hypothesis = Hypothesis::new(text, self.graph, &mut self.reader);
        if hypothesis.spans.is_empty() {
            return Ok((None, Explanation::Empty));
        }
        if let [best, others @ ..] = &self.readings(&hypothesis, Mode::Exact)?[..] {
            let other = others.iter().find(|other| other.intent != best.intent);
            return Ok((Some(best.understood(1.0)), Explanation::Exact(other.map(|other| other.intent.to_owned()))));
        }
        hypothesis.mark_blocking_words(self.graph);
        hypothesis.add_repairs(self.graph);
        let readings = self.readings(&hypothesis, Mode::Repair)?;
        Ok(match readings.first() {
            Some(best) if best.found.fit() >= MIN_CONFIDENCE => self.weigh(&hypothesis, &readings),
            nearest => (None, self.why_not(&hypothesis, nearest)),
        })
    }

    /// Holds the first of `readings` against the other meanings, by the cost of their repairs and by plain letters.
    fn weigh(&self, hypothesis: &Hypothesis<'_>, readings: &[Reading<'a>]) -> (Option<Understood>, Explanation) {
        let best = &readings[0];
        let sentence = best.found.sentence.clone();
        let Ok(by_letters) = self.nearest_by_letters(hypothesis) else {
            return (None, Explanation::Ambiguous { sentence, rival: None });
        };
        let nearest = by_letters.first().map_or(0, |nearest| nearest.found.rank.cost);
        let rival = by_letters.iter().find(|other| !other.means_the_same(best));
        let rival = rival.map(|rival| (rival.found.sentence.clone(), rival.found.rank.cost - nearest));
        let rival = rival.filter(|(_, margin)| *margin < CLEAR_MARGIN);
        let by_margin = rival.as_ref().map_or(1.0, |(_, margin)| repairs::share_at_margin(*margin));

        let runner_up =
            readings.iter().find(|other| other.intent != best.intent || other.found.slots != best.found.slots);
        let by_lead =
            runner_up.map_or(1.0, |other| repairs::share_at_lead(other.found.rank.cost - best.found.rank.cost));
        let confidence = (best.found.fit() * by_margin.min(by_lead) * 1000.0).round() / 1000.0;
        if confidence >= MIN_CONFIDENCE {
            return (Some(best.understood(confidence)), Explanation::Repaired { sentence, rival });
        }
        let runner_up = runner_up.filter(|_| by_lead < by_margin).map(|other| other.found.sentence.clone());
        (None, Explanation::Ambiguous { sentence, rival: runner_up.or(rival.map(|rival| rival.0)) })
    }

    /// The nearest readings when any letter may change, out to a clear margin past the first.
    fn nearest_by_letters(&self, hypothesis: &Hypothesis<'_>) -> Result<Vec<Reading<'a>>, Error> {
        let mut within: Cost = CLEAR_MARGIN;
        loop {
            let readings = self.readings(hypothesis, Mode::Letters { within })?;
            match readings.first().map(|nearest| nearest.found.rank.cost + CLEAR_MARGIN - 1) {
                Some(needed) if needed <= within => return Ok(readings),
                Some(needed) => within = needed,
                None => within = within.checked_mul(2).ok_or_else(|| Error::new("no sentence is within reach"))?,
            }
        }
    }

    /// Looks for the command that the text would be without its blocking words, or with wider ranges.
    fn why_not(&self, hypothesis: &Hypothesis<'_>, nearest: Option<&Reading<'a>>) -> Explanation {
        let is_worth_naming = |found: &Found| found.words_matched > 0 && found.fit() >= 0.0;
        // An explanation is not worth an error, so a search past its limit only finds nothing.
        let lenient = hypothesis.may_be_obstructed().then(|| self.readings(hypothesis, Mode::Lenient).ok()).flatten();
        let lenient = lenient.into_iter().flatten().next().map(|reading| reading.found).filter(is_worth_naming);
        match lenient.and_then(|found| Some((found.obstacle?, found.sentence))) {
            Some((Obstacle::Word(span), sentence)) => {
                let (words, effect) = hypothesis.blocking_at(span);
                Explanation::Blocked { sentence, words: words.to_owned(), effect }
            }
            Some((Obstacle::Number { number, slot }, _)) => Explanation::OutOfRange { number, slot },
            None => Explanation::NoMatch {
                nearest: nearest.filter(|it| is_worth_naming(&it.found)).map(|it| it.found.sentence.clone()),
                unknown: hypothesis.unknown_words(self.graph),
            },
        }
    }

    /// Best first. Blocks are in the order of their intents' names, which settles a tie.
    fn readings(&self, hypothesis: &Hypothesis<'_>, mode: Mode) -> Result<Vec<Reading<'a>>, Error> {
        let mut search = Search::new(self.graph, hypothesis, mode);
        let mut readings = Vec::new();
        for block in &self.graph.blocks {
            if !block.keywords.is_empty() && !block.keywords.iter().any(|keyword| hypothesis.has(keyword)) {
                continue;
            }
            for mut found in search.from(block.start)? {
                for slots in [&mut found.slots, &mut found.without_wildcards] {
                    let unfilled = |fixed: &&(String, String)| slots.iter().all(|slot| slot.0 != fixed.0);
                    slots.extend(Vec::from_iter(block.slots.iter().filter(unfilled).cloned()));
                    slots.sort();
                }
                readings.push(Reading { intent: &block.intent, found });
            }
        }
        readings.sort_by_key(|reading| reading.found.rank);
        Ok(readings)
    }
}
