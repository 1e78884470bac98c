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

const LARGEST_HEADER: u64 = 100 << 20;
const ROWS_AT_A_TIME: usize = 64;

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

    /// The commit on the hub, or a hash of the tensors that have been read.
    pub fn revision(self) -> String {
        self.commit.unwrap_or_else(|| {
            let mut hasher = blake3::Hasher::new();
            for hash in self.hashes.into_inner().unwrap_or_default().values() {
                hasher.update(hash.as_bytes());
            }
            format!("blake3:{}", &hasher.finalize().to_hex()[..32])
        })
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
            take(row, &values);
        }
        self.hashes.lock().expect("no thread panics while inserting").insert(name.to_owned(), hasher.finalize());
        Ok(())
    }
}

/// Where the data starts, and what it holds.
fn read_header(path: &PathBuf) -> Result<(u64, Metadata), Box<dyn std::error::Error>> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut length = [0; 8];
    let length = file.read_exact(&mut length).map_or(u64::MAX, |()| u64::from_le_bytes(length));
    if length > LARGEST_HEADER.min(size) {
        return Err("not a safetensors file; if it came by git, run git lfs pull".into());
    }
    let header: Metadata = serde_json::from_reader(std::io::BufReader::new(file.take(length)))?;
    let whole = 8 + length + header.data_len() as u64;
    if size < whole {
        return Err(format!("it has {size} of its {whole} bytes; fetch or copy it again").into());
    }
    Ok((8 + length, header))
}
