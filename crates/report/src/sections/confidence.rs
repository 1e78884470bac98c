//! Whether a system knows when it is wrong, and what hiding doubtful lines would cost.

use misheard_core::Summary;
use misheard_core::summary::{Confidence, Hiding, ReliabilityBin};

use super::per_system;
use crate::layout::{Block, Cell, Plot, Scale, Section, Table};
use crate::words::{count, counted, decimal, percent};

pub(super) fn confidence(summary: &Summary) -> Option<Section> {
    let parts =
        per_system(summary, |_, analysis| analysis.confidence.iter().flat_map(|c| blocks(summary, c)).collect());
    let mut section = Section::of("Confidence", parts)?;
    let key = "NCE is 1 at best and 0 for a constant guess; ECE is 0 at best; AUROC is 1 at best and 0.5 by chance. \
        Thresholds do not carry over from one recogniser to another.";
    section.parts.push(vec![Block::Aside(key.into())].into());
    Some(section)
}

fn blocks(summary: &Summary, confidence: &Confidence) -> Vec<Block> {
    let (measure, units) = summary.measure();
    let [nce, ece, auroc] = [confidence.nce, confidence.ece, confidence.auroc].map(|figure| decimal(figure, 3));
    let without = match confidence.words_without_confidence {
        0 => String::new(),
        more => format!("; {} more have no confidence", count(more)),
    };
    let cost = |hiding: &Hiding| {
        format!(
            "hides {} of {}, with {} and {} right {units}; {} of the reference stays shown, at {measure} {}",
            count(hiding.lines_hidden),
            counted(hiding.lines, "line"),
            counted(hiding.errors_hidden, "error"),
            count(hiding.right_words_hidden),
            percent(hiding.coverage),
            percent(hiding.risk),
        )
    };
    let mut sentences = vec![
        format!("NCE {nce}, ECE {ece}, AUROC {auroc}, over {} {units}{without}.", count(confidence.words)),
        format!("A threshold of {} {}.", threshold(&confidence.hiding), cost(&confidence.hiding)),
    ];
    sentences.extend(confidence.error_target.map(|target| match &confidence.meets_target {
        Some(met) => format!("The target of {} is met from {}, which {}.", percent(target), threshold(met), cost(met)),
        None => format!("No threshold meets the target of {}.", percent(target)),
    }));
    let plots = [reliability(confidence), risk_and_coverage(confidence)];
    let plots = Block::Plots(plots.into_iter().filter(|plot| !plot.line.is_empty()).collect());
    sentences.into_iter().map(Block::Text).chain([plots]).collect()
}

/// With two decimals, or as many as the user gave.
fn threshold(hiding: &Hiding) -> String {
    let hundredths = hiding.threshold * 100.0;
    let is_round = (hundredths - hundredths.round()).abs() < 1e-9;
    if is_round { format!("{:.2}", hiding.threshold) } else { hiding.threshold.to_string() }
}

fn reliability(confidence: &Confidence) -> Plot {
    let bins = &confidence.reliability;
    let line: Vec<(f64, f64)> = bins.iter().map(|bin| (bin.mean_confidence, bin.share_right)).collect();
    let row = |bin: &ReliabilityBin| {
        vec![Cell::percent(bin.mean_confidence), Cell::percent(bin.share_right), Cell::Figure(count(bin.words))]
    };
    Plot {
        title: "Reliability",
        caption: "Under the dashed line, the system is overconfident.",
        across: "confidence",
        up: "share right",
        scale: Scale::WHOLE,
        dots: line.clone(),
        line,
        across_scale: Scale::WHOLE,
        labels: Vec::new(),
        diagonal: true,
        figures: Table::new(["mean confidence", "share right", "count"], bins.iter().map(row)),
    }
}

fn risk_and_coverage(confidence: &Confidence) -> Plot {
    let point = |hiding: &Hiding| hiding.coverage.zip(hiding.risk);
    let mut changes: Vec<&Hiding> = confidence.curve.iter().collect();
    changes.dedup_by_key(|hiding| hiding.lines_hidden);
    let row = |hiding: &Hiding| {
        let mut cells =
            vec![Cell::Figure(threshold(hiding)), Cell::percent(hiding.coverage), Cell::percent(hiding.risk)];
        cells.extend([hiding.errors_hidden, hiding.right_words_hidden].map(|hidden| Cell::Figure(count(hidden))));
        cells
    };
    Plot {
        title: "Risk and coverage",
        caption: "The dot is the chosen threshold.",
        across: "share of the reference shown",
        up: "error rate of what is shown",
        scale: Scale::holding(confidence.curve.iter().chain([&confidence.hiding]).map(|hiding| (hiding.risk, None))),
        line: confidence.curve.iter().filter_map(point).collect(),
        dots: Vec::from_iter(point(&confidence.hiding)),
        across_scale: Scale::WHOLE,
        labels: Vec::new(),
        diagonal: false,
        figures: Table::new(
            ["threshold", "shown", "error rate", "errors hidden", "right hidden"],
            changes.into_iter().map(row),
        ),
    }
}
