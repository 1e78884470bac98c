//! When each token was said, from where the alignment heads looked while writing it.

use std::sync::Arc;

use crate::decoder::Step;

pub(crate) const FRAME_SECONDS: f64 = 0.02;

/// The frame in the audio at which each step's token starts.
pub(crate) fn starts(steps: &[Arc<Step>], is_cut_off: bool) -> Vec<usize> {
    let heads = steps[0].attention.len();
    let mut frames = steps[0].attention[0].len();
    // Text that was cut off ends where its last token looked, and must not be stretched over the rest.
    if is_cut_off {
        let weight = |frame: usize| steps[steps.len() - 1].attention.iter().map(|head| head[frame]).sum::<f32>();
        frames =
            (0..frames).max_by(|&a, &b| weight(a).total_cmp(&weight(b))).map_or(frames, |peak| frames.min(peak + 10));
    }
    let mut affinity = vec![0.0; steps.len() * frames];
    let mut head_rows = vec![0.0; steps.len() * frames];
    for head in 0..heads {
        for (row, step) in head_rows.chunks_mut(frames).zip(steps) {
            let share = step.attention[head].iter().sum::<f32>().recip();
            row.iter_mut().zip(&step.attention[head]).for_each(|(out, weight)| *out = weight * share);
        }
        standardise_columns(&mut head_rows, frames);
        for (sums, row) in affinity.chunks_mut(frames).zip(head_rows.chunks(frames)) {
            add_running_median(row, sums);
        }
    }
    best_path(&affinity, frames)
}

/// A frame that every token looks at says nothing about any of them.
fn standardise_columns(rows: &mut [f32], frames: usize) {
    let count = (rows.len() / frames) as f32;
    let mut means = vec![0.0; frames];
    let mut variances = vec![1e-20_f32; frames];
    rows.chunks(frames).for_each(|row| means.iter_mut().zip(row).for_each(|(mean, value)| *mean += value / count));
    for row in rows.chunks_mut(frames) {
        for ((value, mean), variance) in row.iter_mut().zip(&means).zip(&mut variances) {
            *value -= mean;
            *variance += *value * *value / count;
        }
    }
    let scales: Vec<f32> = variances.iter().map(|variance| variance.sqrt().recip()).collect();
    rows.chunks_mut(frames).for_each(|row| row.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale));
}

/// The median of seven, by a fixed network of comparisons, which vectorises.
fn add_running_median(row: &[f32], sums: &mut [f32]) {
    let padded = [&[row[0]; 3][..], row, &[row[row.len() - 1]; 3]].concat();
    for (sum, window) in sums.iter_mut().zip(padded.windows(7)) {
        let mut seven: [f32; 7] = std::array::from_fn(|index| window[index]);
        let mut order = |a: usize, b: usize| {
            let first = seven[a];
            let second = seven[b];
            seven[a] = if first < second { first } else { second };
            seven[b] = if first < second { second } else { first };
        };
        for _ in 0..4 {
            [0, 2, 4, 1, 3, 5].into_iter().for_each(|at| order(at, at + 1));
        }
        *sum += seven[3];
    }
}

/// Dynamic time warping: the frame at which the path of most affinity enters each row.
fn best_path(affinity: &[f32], frames: usize) -> Vec<usize> {
    let rows = affinity.len() / frames;
    // `totals[frame + 1]` is the best total into that frame of the row; `moves` are rows and frames gone back.
    let mut totals = vec![f32::NEG_INFINITY; frames + 1];
    let mut moves = Vec::with_capacity(affinity.len());
    for (row, gains) in affinity.chunks(frames).enumerate() {
        let mut diagonal = if row == 0 { 0.0 } else { f32::NEG_INFINITY };
        for (frame, gain) in gains.iter().enumerate() {
            let ways = [(diagonal, (1_u8, 1_u8)), (totals[frame + 1], (1, 0)), (totals[frame], (0, 1))];
            let (total, back) = ways.into_iter().fold(ways[0], |best, way| if way.0 > best.0 { way } else { best });
            diagonal = std::mem::replace(&mut totals[frame + 1], total + gain);
            moves.push(back);
        }
    }
    let mut starts = vec![0; rows];
    let mut row = rows - 1;
    let mut frame = frames - 1;
    while row > 0 {
        starts[row] = frame;
        let (rows_back, frames_back) = moves[row * frames + frame];
        row -= usize::from(rows_back);
        frame = frame.saturating_sub(frames_back.into());
    }
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_follows_the_affinity() {
        let row = |from: usize, until: usize| {
            (0..10).map(move |frame| if (from..until).contains(&frame) { 1.0 } else { -1.0 })
        };
        let affinity: Vec<f32> = row(0, 2).chain(row(2, 7)).chain(row(7, 10)).collect();
        assert_eq!(best_path(&affinity, 10), [0, 2, 7]);
        assert_eq!(best_path(&[0.0; 3], 1), [0, 0, 0]);
    }

    #[test]
    fn the_network_gives_the_median() {
        for bits in 0..128_u32 {
            let row = Vec::from_iter((0..7).map(|bit| (bits >> bit & 1) as f32));
            let mut sums = [0.0; 7];
            add_running_median(&row, &mut sums);
            assert_eq!(sums[3], f32::from(bits.count_ones() > 3));
        }
    }
}
