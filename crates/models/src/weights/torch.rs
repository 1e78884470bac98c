//! The tensors of a file from `torch.save`: a ZIP archive, or the plain sequence that PyTorch wrote before 1.6.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::ops::Range;
use std::path::Path;

use safetensors::tensor::Dtype;
use zip::{CompressionMethod, ZipArchive};

use super::pickle::{Id, Pickle, PickleError, Value, number};
use super::tensor::{Fault, Tensor};

const ZIP_START: &[u8] = b"PK\x03\x04";
/// A pickle of PyTorch's magic number.
const SEQUENCE_START: &[u8] = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9";
const TENSOR: &str = "torch._utils._rebuild_tensor_v2";
const PARAMETER: &str = "torch._utils._rebuild_parameter";
const MAX_DIMENSIONS: usize = 8;
const MAX_NAME_BYTES: usize = 1000;
const CUT_SHORT: &str = "it is cut short or damaged; fetch or copy it again";

/// The bytes of the file that each storage has, by its key.
type Storages = HashMap<String, Range<u64>>;

/// A tensor, as the pickle describes it. Sizes count numbers, not bytes.
struct Described<'a> {
    storage: &'a str,
    dtype: Dtype,
    offset: usize,
    shape: Vec<usize>,
    strides: Vec<usize>,
}

pub(super) fn is_start(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_START) || bytes.starts_with(SEQUENCE_START)
}

pub(super) fn list(path: &Path) -> Result<Vec<(String, Tensor)>, Fault> {
    let mut file = BufReader::new(File::open(path)?);
    let size = file.get_ref().metadata()?.len();
    let (pickle, storages) = match file.fill_buf()? {
        start if start.starts_with(ZIP_START) => read_archive(file)?,
        start if start.starts_with(SEQUENCE_START) => read_sequence(file)?,
        _ => return Err("not a file that PyTorch saved; if it came by git, run git lfs pull".into()),
    };
    let mut tensors = Vec::new();
    for (name, described) in describe_all(&pickle)? {
        let storage = storages.get(described.storage).filter(|storage| storage.end <= size).ok_or(CUT_SHORT)?;
        tensors.push((name.to_owned(), described.locate(path, storage).ok_or(CUT_SHORT)?));
    }
    Ok(tensors)
}

fn read_archive(file: BufReader<File>) -> Result<(Pickle, Storages), Fault> {
    let mut archive = ZipArchive::new(file).map_err(|_| CUT_SHORT)?;
    let mut pickle = None;
    let mut storages = Storages::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        // All lies in one folder, of any name.
        let name = entry.name()?.split_once('/').map(|(_, name)| name.to_owned()).unwrap_or_default();
        let key = name.strip_prefix("data/");
        if (key.is_some() || name == "data.pkl") && entry.compression() != CompressionMethod::Stored {
            return Err("it has been compressed since PyTorch saved it; give the file as it was".into());
        } else if let Some(key) = key {
            let start = entry.data_start().ok_or(CUT_SHORT)?;
            storages.insert(key.to_owned(), start..start.saturating_add(entry.size()));
        } else if name == "data.pkl" {
            pickle = Some(Pickle::read(&mut BufReader::new(entry), is_known)?);
        }
    }
    Ok((pickle.ok_or("it is a ZIP archive, but not one that PyTorch saved")?, storages))
}

/// Three pickles about the file, one of the tensors, one of the storages' keys, and each storage after its length.
fn read_sequence(mut file: BufReader<File>) -> Result<(Pickle, Storages), Fault> {
    for _ in 0..3 {
        Pickle::read(&mut file, is_known)?;
    }
    let pickle = Pickle::read(&mut file, is_known)?;
    let keys = Pickle::read(&mut file, is_known)?;
    let dtypes: HashMap<_, _> = describe_all(&pickle)?.into_iter().map(|(_, it)| (it.storage, it.dtype)).collect();
    let mut storages = Storages::new();
    for &key in keys.items(keys.root).ok_or(CUT_SHORT)? {
        let (key, dtype) = keys.text(key).and_then(|key| dtypes.get_key_value(key)).ok_or(CUT_SHORT)?;
        let count = number(&mut file, 8).map_err(|_| CUT_SHORT)?;
        let bytes = count.checked_mul(dtype.bitsize() as u64 / 8).and_then(|bytes| i64::try_from(bytes).ok());
        let start = file.stream_position()?;
        file.seek_relative(bytes.ok_or(CUT_SHORT)?)?;
        storages.insert((*key).to_owned(), start..file.stream_position()?);
    }
    Ok((pickle, storages))
}

fn is_known(global: &str) -> bool {
    [TENSOR, PARAMETER, "collections.OrderedDict"].contains(&global) || dtype_of(global).is_some()
}

fn dtype_of(storage: &str) -> Option<Dtype> {
    Some(match storage.strip_prefix("torch.")?.strip_suffix("Storage")? {
        "Float" => Dtype::F32,
        "Half" => Dtype::F16,
        "BFloat16" => Dtype::BF16,
        "Double" => Dtype::F64,
        "Long" => Dtype::I64,
        "Int" => Dtype::I32,
        "Short" => Dtype::I16,
        "Char" => Dtype::I8,
        "Byte" => Dtype::U8,
        "Bool" => Dtype::BOOL,
        _ => return None,
    })
}

fn describe_all(pickle: &Pickle) -> Result<Vec<(&str, Described<'_>)>, Fault> {
    let Value::Dictionary(entries) = &pickle.values[pickle.root] else {
        return Err("it holds no dictionary of tensors; save the model's state_dict()".into());
    };
    let describe_entry = |&[key, value]: &[Id; 2]| {
        let name = pickle.text(key).filter(|name| name.len() <= MAX_NAME_BYTES).ok_or(PickleError::Damaged)?;
        let refusal = || format!("its entry {name:?} is not a tensor; save the model's state_dict() alone");
        Ok((name, describe(pickle, value).ok_or_else(refusal)?))
    };
    entries.as_chunks().0.iter().map(describe_entry).collect()
}

fn describe(pickle: &Pickle, value: Id) -> Option<Described<'_>> {
    let arguments_of = |value: Id, wanted: &str| match pickle.values[value] {
        Value::Call { function, arguments } if pickle.global(function) == Some(wanted) => pickle.items(arguments),
        _ => None,
    };
    let tensor = arguments_of(value, PARAMETER).and_then(<[Id]>::first).map_or(value, |&tensor| tensor);
    let &[storage, offset, shape, strides, ..] = arguments_of(tensor, TENSOR)? else { return None };
    let Value::Persistent(storage) = pickle.values[storage] else { return None };
    let &[_, dtype, key, ..] = pickle.items(storage)? else { return None };
    let sizes = |id| -> Option<Vec<usize>> {
        let items = pickle.items(id).filter(|items| items.len() <= MAX_DIMENSIONS)?;
        items.iter().map(|&item| pickle.size(item)).collect()
    };
    Some(Described {
        storage: pickle.text(key)?,
        dtype: dtype_of(pickle.global(dtype)?)?,
        offset: pickle.size(offset)?,
        shape: sizes(shape)?,
        strides: sizes(strides)?,
    })
}

impl Described<'_> {
    /// `None` if it does not fit into its storage.
    fn locate(self, path: &Path, storage: &Range<u64>) -> Option<Tensor> {
        let Self { dtype, offset, shape, strides, .. } = self;
        let number_bytes = dtype.bitsize() / 8;
        let room = (usize::try_from(storage.end - storage.start).ok()? / number_bytes).checked_sub(offset)?;
        let mut count = 1_usize;
        let mut last = 0_usize;
        let mut is_row_by_row = true;
        for (&size, &stride) in shape.iter().zip(&strides).rev() {
            is_row_by_row &= size == 1 || stride == count;
            count = count.checked_mul(size)?;
            last = last.checked_add(size.saturating_sub(1).checked_mul(stride)?)?;
        }
        (shape.len() == strides.len() && (count == 0 || last < room && count <= room)).then(|| Tensor {
            file: path.to_owned(),
            start: storage.start + (offset * number_bytes) as u64,
            dtype,
            shape,
            strides: (!is_row_by_row && count > 0).then_some(strides),
            ends_file: false,
        })
    }
}
