//! ELAN's `.eaf`: tiers of annotations, which point at time slots or at the annotations of another tier.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::number;
use super::tiers::{self, Interval, Tier};
use crate::recordings::Parsed;
use crate::{Cause, Markup, ParseError};

pub(crate) const ROOT: &str = "ANNOTATION_DOCUMENT";

#[derive(Debug, thiserror::Error)]
pub enum ElanError {
    #[error("this is not valid XML: {0}")]
    Xml(roxmltree::Error),
    #[error("an ELAN file is one <{ROOT}>")]
    OtherRoot,
}

pub(crate) fn read(text: &str, markup: Markup) -> Result<Parsed, ParseError> {
    let leading_lines = text[..text.len() - text.trim_start().len()].matches('\n').count();
    let document = Document::parse(text.trim_start())
        .map_err(|error| ParseError::at(leading_lines + error.pos().row as usize, ElanError::Xml(error)))?;
    let root = document.root_element();
    if !root.has_tag_name(ROOT) {
        return Err(ParseError::new(ElanError::OtherRoot));
    }
    let slots: HashMap<_, _> = named(root, "TIME_SLOT")
        .filter_map(|slot| Some((slot.attribute("TIME_SLOT_ID")?, number(slot.attribute("TIME_VALUE")?)? / 1000.0)))
        .collect();
    let aligned: HashMap<_, _> =
        named(root, "ALIGNABLE_ANNOTATION").filter_map(|node| Some((node.attribute("ANNOTATION_ID")?, node))).collect();
    let interval = |value: Node| {
        let own = value.parent_element();
        let holder =
            own.and_then(|own| own.attribute("ANNOTATION_REF")).and_then(|id| aligned.get(id).copied()).or(own);
        let time = |slot| slots.get(holder?.attribute(slot)?).copied();
        Interval {
            start: time("TIME_SLOT_REF1"),
            end: time("TIME_SLOT_REF2"),
            text: value.text().unwrap_or_default().to_owned(),
        }
    };
    let nodes = Vec::from_iter(named(root, "TIER"));
    let tier = |node: &Node| Tier {
        name: node.attribute("TIER_ID").unwrap_or_default().to_owned(),
        speaker: node.attribute("PARTICIPANT").unwrap_or_default().to_owned(),
        is_dependent: node.has_attribute("PARENT_REF"),
        intervals: named(*node, "ANNOTATION_VALUE").map(interval).collect(),
    };
    let mut tiers = Vec::from_iter(nodes.iter().map(tier));

    // A tier of ids or of bare times has its speech in the first tier that hangs on it.
    let has_speech =
        |tier: &Tier| !tier.is_analysis() && tier.intervals.iter().any(|interval| !interval.text.trim().is_empty());
    for parent in 0..tiers.len() {
        let is_child =
            |&at: &usize| nodes[at].attribute("PARENT_REF") == Some(&tiers[parent].name) && has_speech(&tiers[at]);
        if !tiers[parent].is_dependent
            && !has_speech(&tiers[parent])
            && let Some(child) = (0..tiers.len()).find(is_child)
        {
            tiers[child].is_dependent = false;
        }
    }
    tiers::speech("ELAN", &tiers, markup).map_err(ParseError::new)?.ok_or(ParseError::new(Cause::NoSpeechTier))
}

fn named<'a, 'text>(within: Node<'a, 'text>, name: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    within.descendants().filter(move |node| node.has_tag_name(name))
}
