//! The inputs of a product, rounded row by row as they come.

use bytemuck::cast_slice_mut;

use crate::Kernels;
use crate::dot::Format;
use crate::elementwise::{bounds, nearest};

/// Rows of numbers in a slice. They may overlap, as those of a convolution do.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub width: usize,
    pub stride: usize,
}

impl<'a> View<'a> {
    /// Rows that follow each other.
    pub fn new(values: &'a [f32], width: usize) -> Self {
        Self { values, rows: values.len() / width, width, stride: width }
    }

    pub fn columns(self, first: usize, width: usize) -> Self {
        Self { values: &self.values[first..], width, ..self }
    }

    /// At most `count` rows.
    pub fn rows(self, first: usize, count: usize) -> Self {
        Self { values: &self.values[first * self.stride..], rows: count.min(self.rows - first), ..self }
    }

    #[inline(always)]
    pub fn row(self, index: usize) -> &'a [f32] {
        &self.values[index * self.stride..][..self.width]
    }
}

/// An input is `floor + step * stored`.
#[derive(Clone, Copy)]
pub(crate) struct Rounding {
    pub step: f32,
    pub floor: f32,
}

const EXACT: Rounding = Rounding { step: 1.0, floor: 0.0 };

/// Room for rounded inputs, kept between products to save allocating.
#[derive(Default)]
pub struct Rows {
    lanes: Vec<u32>,
    roundings: Vec<Rounding>,
    lanes_in_row: usize,
}

impl Rows {
    pub(crate) fn lanes(&self) -> &[u32] {
        &self.lanes[..self.roundings.len() * self.lanes_in_row]
    }

    pub(crate) fn roundings(&self) -> &[Rounding] {
        &self.roundings
    }

    pub(crate) fn lanes_in_row(&self) -> usize {
        self.lanes_in_row
    }

    pub(crate) fn fill(&mut self, kernels: Kernels, format: Format, inputs: View) {
        self.start(format, inputs.rows, inputs.width);
        kernels.vectorised(
            #[inline(always)]
            || {
                for row in (0..inputs.rows).map(|index| inputs.row(index)) {
                    let (least, most) =
                        if matches!(format, Format::Pairs | Format::Quads) { bounds(row) } else { (0.0, 0.0) };
                    self.push(format, row, (least, most), row.len() as f32);
                }
            },
        );
    }

    pub(crate) fn start(&mut self, format: Format, rows: usize, width: usize) {
        self.lanes_in_row = width.div_ceil(format.depth());
        self.lanes.resize(self.lanes.len().max(rows * self.lanes_in_row), 0);
        self.roundings.clear();
    }

    /// The sizes of the row's numbers add up to at most `mass` times the largest of them.
    #[inline(always)]
    pub(crate) fn push(&mut self, format: Format, row: &[f32], (least, most): (f32, f32), mass: f32) {
        let lanes = &mut self.lanes[self.roundings.len() * self.lanes_in_row..][..self.lanes_in_row];
        // The weights past the end are zero, but a stale bf16 there could be NaN.
        lanes[self.lanes_in_row - 1] = 0;
        self.roundings.push(match format {
            Format::Float => {
                cast_slice_mut(lanes).copy_from_slice(row);
                EXACT
            }
            Format::Brain => {
                convert(row, cast_slice_mut(lanes), brain);
                EXACT
            }
            Format::Pairs => {
                // The largest value with which no sum passes i32; rounding may add a half to every number.
                let room = i32::MAX as f32 / 128.0 - row.len() as f32;
                let step = (most.max(-least) / (room / mass).min(32_767.0)).max(f32::MIN_POSITIVE);
                let per_step = step.recip();
                convert(row, cast_slice_mut(lanes), |value| nearest(value * per_step) as i16);
                Rounding { step, floor: 0.0 }
            }
            Format::Quads => {
                let step = ((most - least) / 255.0).max(f32::MIN_POSITIVE);
                let per_step = step.recip();
                convert(row, cast_slice_mut(lanes), |value| nearest((value - least) * per_step) as u8);
                Rounding { step, floor: least }
            }
        });
    }

    /// Multiplies the last row by `factor`, at no cost.
    #[inline(always)]
    pub(crate) fn scale_last(&mut self, factor: f32) {
        if let Some(Rounding { step, floor }) = self.roundings.last_mut() {
            *step *= factor;
            *floor *= factor;
        }
    }
}

#[inline(always)]
pub(crate) fn convert<T>(values: &[f32], out: &mut [T], each: impl Fn(f32) -> T) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = each(value);
    }
}

/// The nearest bf16.
#[inline(always)]
pub(crate) fn brain(value: f32) -> u16 {
    (value.to_bits().wrapping_add(0x8000) >> 16) as u16
}
