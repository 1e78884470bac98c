//! Tensors from safetensors files, read a few rows at a time: the whole model is never in memory as f32.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Mutex;

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use misheard_kernels::{Kernels, Matrix, Role, View};
use safetensors::tensor::{Dtype, Metadata, TensorInfo};

use crate::{Checkpoint, Error};

const MAX_HEADER_BYTES: u64 = 100 << 20;
const ROWS_AT_A_TIME: usize = 64;
/// At the end of a file. A trained layer has nothing like it.
const MAX_FINAL_ZEROS: usize = 128;

pub struct Weights {
    pub kernels: Kernels,
    name: String,
    tensors: HashMap<String, Tensor>,
    commit: Option<String>,
    /// Of each tensor read, where there is no commit to name the weights by.
    hashes: Mutex<BTreeMap<String, blake3::Hash>>,
}

struct Tensor {
    file: PathBuf,
    data_start: u64,
    info: TensorInfo,
}

impl Weights {
    /// Tensors are named without `prefix`, which only some ways of saving a model add.
    pub fn open(checkpoint: &Checkpoint, prefix: &str, kernels: Kernels) -> Result<Self, Error> {
        let mut tensors = HashMap::new();
        for name in checkpoint.weight_files()? {
            let file = checkpoint.folder.join(&name);
            let (data_start, header) = read_header(&file).map_err(|cause| checkpoint.error_in(&name, cause))?;
            for (name, info) in header.tensors() {
                let name = name.strip_prefix(prefix).unwrap_or(&name).to_owned();
                tensors.insert(name, Tensor { file: file.clone(), data_start, info: info.clone() });
            }
        }
        let Checkpoint { name, commit, .. } = checkpoint.clone();
        Ok(Self { kernels, name, tensors, commit, hashes: Mutex::default() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    /// With fewer layers than it was trained with, a model would run, and be wrong.
    fn check_layers_used(&self) -> Result<(), Error> {
        let read = self.hashes.lock().expect("no thread panics while inserting");
        let used = layer_counts(read.keys());
        let stored = layer_counts(self.tensors.keys());
        let Some((stack, count)) = used.into_iter().find(|(stack, count)| stored[stack] > *count) else {
            return Ok(());
        };
        let cause = format!("its weights have {} of {stack}, and its config.json gives {count}", stored[stack]);
        Err(Error::new(&self.name, format!("{cause}; use the config.json that was saved with them")))
    }

    /// Ends the loading, and gives the revision: the commit on the hub, or a hash of the tensors that have been read.
    pub fn finish(self) -> Result<String, Error> {
        self.check_layers_used()?;
        Ok(self.commit.unwrap_or_else(|| {
            let mut hasher = blake3::Hasher::new();
            for hash in self.hashes.into_inner().unwrap_or_default().values() {
                hasher.update(hash.as_bytes());
            }
            format!("blake3:{}", &hasher.finalize().to_hex()[..32])
        }))
    }

    pub fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let mut values = Vec::new();
        self.read(name, shape, |_, rows| values.extend_from_slice(rows))?;
        Ok(values)
    }

    /// The linear layers of these names, each `[outputs, inputs]`, as one matrix. A missing bias is zero.
    pub fn linear(&self, names: &[&str], [outputs, inputs]: [usize; 2], role: Role) -> Result<Matrix, Error> {
        names.iter().try_for_each(|name| self.tensor(&format!("{name}.weight"), &[outputs, inputs]).map(drop))?;
        let mut matrix = Matrix::new(self.kernels, role, names.len() * outputs, inputs);
        for (index, name) in names.iter().enumerate() {
            let first = index * outputs;
            let bias = format!("{name}.bias");
            self.read(&format!("{name}.weight"), &[outputs, inputs], |row, rows| {
                matrix.set(first + row, View::new(rows, inputs));
            })?;
            if self.has(&bias) {
                matrix.biases_mut()[first..][..outputs].copy_from_slice(&self.values(&bias, &[outputs])?);
            }
        }
        Ok(matrix)
    }

    fn tensor(&self, name: &str, shape: &[usize]) -> Result<&Tensor, Error> {
        let tensor =
            self.tensors.get(name).ok_or_else(|| Error::new(&self.name, format!("it has no tensor {name}")))?;
        let fault = |cause: String| Err(Error::new(tensor.file.display(), format!("{name} {cause}")));
        match &tensor.info {
            info if info.shape != shape || shape.contains(&0) => {
                fault(format!("has the shape {:?}, and config.json gives {shape:?}", info.shape))
            }
            TensorInfo { dtype: Dtype::F32 | Dtype::F16 | Dtype::BF16, .. } => Ok(tensor),
            info => fault(format!("is {}; only F32, F16 and BF16 are read", info.dtype)),
        }
    }

    /// Gives `take` the number of a row, and some rows from there on.
    fn read(&self, name: &str, shape: &[usize], mut take: impl FnMut(usize, &[f32])) -> Result<(), Error> {
        let Tensor { file: path, data_start, info } = self.tensor(name, shape)?;
        let fault = |error: std::io::Error| Error::new(path.display(), error);
        let mut file = File::open(path).map_err(fault)?;
        file.seek(SeekFrom::Start(data_start + info.data_offsets.0 as u64)).map_err(fault)?;
        let (rows, width) = if let [length] = *shape { (1, length) } else { (shape[0], shape[1..].iter().product()) };
        let mut values = Vec::<f32>::new();
        let mut halves = Vec::<u16>::new();
        let mut hasher = blake3::Hasher::new();
        let mut final_zeros = 0;
        for row in (0..rows).step_by(ROWS_AT_A_TIME) {
            values.resize(ROWS_AT_A_TIME.min(rows - row) * width, 0.0);
            if info.dtype == Dtype::F32 {
                file.read_exact(bytemuck::cast_slice_mut(&mut values)).map_err(fault)?;
            } else {
                halves.resize(values.len(), 0);
                file.read_exact(bytemuck::cast_slice_mut(&mut halves)).map_err(fault)?;
                match info.dtype {
                    Dtype::F16 => bytemuck::cast_slice::<_, f16>(&halves).convert_to_f32_slice(&mut values),
                    _ => bytemuck::cast_slice::<_, bf16>(&halves).convert_to_f32_slice(&mut values),
                }
            }
            if !values.iter().fold(true, |so_far, value| so_far & value.is_finite()) {
                return Err(Error::new(path.display(), format!("{name} holds values that are not numbers")));
            }
            if self.commit.is_none() {
                hasher.update(bytemuck::cast_slice(&values));
            }
            let zeros = values.iter().rev().take_while(|&&value| value == 0.0).count();
            final_zeros = if zeros == values.len() { final_zeros + zeros } else { zeros };
            take(row, &values);
        }
        // A vocabulary may be padded with rows of zeros.
        let ends_file = !name.contains("embed") && file.read(&mut [0]).map_err(fault)? == 0;
        if name.ends_with(".weight") && (final_zeros == rows * width || (ends_file && final_zeros > MAX_FINAL_ZEROS)) {
            let cause =
                "is filled with zeros, as after a download or a copy that stopped; delete the file and get it again";
            return Err(Error::new(path.display(), format!("{name} {cause}")));
        }
        self.hashes.lock().expect("no thread panics while inserting").insert(name.to_owned(), hasher.finalize());
        Ok(())
    }
}

/// How many layers each stack has, by names such as `encoder.layers.3.fc1.weight`.
fn layer_counts<'a>(names: impl Iterator<Item = &'a String>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for name in names {
        let number_after = |dot: usize| name[dot + 1..].split('.').next()?.parse::<usize>().ok();
        if let Some((dot, number)) = name.match_indices('.').find_map(|(dot, _)| Some((dot, number_after(dot)?))) {
            let count = counts.entry(&name[..dot]).or_insert(0);
            *count = number.saturating_add(1).max(*count);
        }
    }
    counts
}

/// Where the data starts, and what it holds.
fn read_header(path: &PathBuf) -> Result<(u64, Metadata), Box<dyn std::error::Error>> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut length = [0; 8];
    let length = file.read_exact(&mut length).map_or(u64::MAX, |()| u64::from_le_bytes(length));
    if length > MAX_HEADER_BYTES.min(size) {
        return Err("not a safetensors file; if it came by git, run git lfs pull".into());
    }
    let header: Metadata = serde_json::from_reader(std::io::BufReader::new(file.take(length)))?;
    let whole = 8 + length + header.data_len() as u64;
    if size < whole {
        return Err(format!("it has {size} of its {whole} bytes; fetch or copy it again").into());
    }
    Ok((8 + length, header))
}
