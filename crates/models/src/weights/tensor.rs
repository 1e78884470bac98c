//! Where a tensor lies in a file, and reading it a few rows at a time.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use safetensors::tensor::{Dtype, Metadata};

use super::torch;
use crate::Error;

const MAX_HEADER_BYTES: u64 = 100 << 20;
const ROWS_AT_A_TIME: usize = 64;

/// It is known to lie within its file.
#[derive(Clone)]
pub(super) struct Tensor {
    pub file: PathBuf,
    pub start: u64,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    /// Of one that PyTorch saved in another order than row by row.
    pub strides: Option<Vec<usize>>,
    pub ends_file: bool,
}

/// Why a file is not one of tensors.
pub(super) type Fault = Box<dyn std::error::Error>;

/// Is given the number of a row, and some rows from there on.
type TakeRows<'a> = &'a mut dyn FnMut(usize, &mut [f32]) -> Result<(), Error>;

/// The tensors of a file, by the format that its name gives.
pub(super) fn list(path: &Path) -> Result<Vec<(String, Tensor)>, Error> {
    let tensors = if is_pickle(path) { torch::list(path) } else { list_safetensors(path) };
    tensors.map_err(|cause| Error::new(path.display(), cause))
}

/// Whether the file starts as its format does. A careless client may have stored an error page under its name.
pub(crate) fn holds_tensors(path: &Path) -> bool {
    let mut start = [0; 9];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && if is_pickle(path) { torch::is_start(&start) } else { start.ends_with(b"\0\0\0\0{") }
}

fn is_pickle(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "bin")
}

fn list_safetensors(path: &Path) -> Result<Vec<(String, Tensor)>, Fault> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut length = [0; 8];
    let length = file.read_exact(&mut length).map_or(u64::MAX, |()| u64::from_le_bytes(length));
    if length > MAX_HEADER_BYTES.min(size) {
        return Err("not a safetensors file; if it came by git, run git lfs pull".into());
    }
    let header: Metadata = serde_json::from_reader(BufReader::new(file.take(length)))?;
    let data_start = 8 + length;
    let whole = data_start + header.data_len() as u64;
    if size < whole {
        return Err(format!("it has {size} of its {whole} bytes; fetch or copy it again").into());
    }
    let tensors = header.tensors().into_iter().map(|(name, info)| {
        let tensor = Tensor {
            file: path.to_owned(),
            start: data_start + info.data_offsets.0 as u64,
            dtype: info.dtype,
            shape: info.shape.clone(),
            strides: None,
            ends_file: data_start + info.data_offsets.1 as u64 == size,
        };
        (name, tensor)
    });
    Ok(tensors.collect())
}

impl Tensor {
    pub fn error(&self, name: &str, cause: impl std::fmt::Display) -> Error {
        Error::new(self.file.display(), format!("{name} {cause}"))
    }

    /// A vector is one row.
    pub fn rows_and_width(&self) -> (usize, usize) {
        match &self.shape[..] {
            [rows, rest @ ..] if !rest.is_empty() => (*rows, rest.iter().product()),
            shape => (1, shape.iter().product()),
        }
    }

    pub fn read(&self, name: &str, take: TakeRows<'_>) -> Result<(), Error> {
        if !matches!(self.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) {
            return Err(self.error(name, format!("is {}; only F32, F16 and BF16 are read", self.dtype)));
        }
        let fault = |error: io::Error| Error::new(self.file.display(), error);
        let mut file = File::open(&self.file).map_err(fault)?;
        file.seek(SeekFrom::Start(self.start)).map_err(fault)?;
        let (rows, width) = self.rows_and_width();
        let mut values = Vec::new();
        if let Some(strides) = &self.strides {
            let last: usize = self.shape.iter().zip(strides).map(|(size, stride)| (size - 1) * stride).sum();
            self.read_values(&mut file, last + 1, &mut values).map_err(fault)?;
            let position = |index: usize| {
                let step = |(rest, at), (size, stride)| (rest / size, at + rest % size * stride);
                self.shape.iter().zip(strides).rev().fold((index, 0_usize), step).1
            };
            return take(0, &mut Vec::from_iter((0..rows * width).map(|index| values[position(index)])));
        }
        for row in (0..rows).step_by(ROWS_AT_A_TIME) {
            self.read_values(&mut file, ROWS_AT_A_TIME.min(rows - row) * width, &mut values).map_err(fault)?;
            take(row, &mut values)?;
        }
        Ok(())
    }

    fn read_values(&self, file: &mut File, count: usize, values: &mut Vec<f32>) -> io::Result<()> {
        values.resize(count, 0.0);
        if self.dtype == Dtype::F32 {
            return file.read_exact(bytemuck::cast_slice_mut(values));
        }
        let mut halves = vec![0_u16; count];
        file.read_exact(bytemuck::cast_slice_mut(&mut halves))?;
        match self.dtype {
            Dtype::F16 => bytemuck::cast_slice::<_, f16>(&halves).convert_to_f32_slice(values),
            _ => bytemuck::cast_slice::<_, bf16>(&halves).convert_to_f32_slice(values),
        }
        Ok(())
    }
}
