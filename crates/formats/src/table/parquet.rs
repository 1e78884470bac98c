//! Parquet, reading only the columns in use, so that audio stays on disk.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::{Type, TypePtr};
use serde_json::Value;

use super::Table;
use crate::Error;
use crate::format::label;

pub(crate) struct Parquet {
    label: String,
    schema: TypePtr,
    columns: Vec<String>,
    /// The column of each field that is read.
    selected: Vec<usize>,
    rows: Option<RowIter<'static>>,
    number: usize,
}

/// Runs a step of the library, which panics on some damaged files and rare types.
fn guarded<T>(label: &str, step: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(step))
        .unwrap_or_else(|_| Err(ParquetError::General("the data is damaged or of an unknown type".into())))
        .map_err(|error| Error::file(label, format!("this cannot be read as Parquet: {error}")))
}

impl Parquet {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let label = label(path);
        let file = File::open(path).map_err(|error| Error::file(&label, error))?;
        let reader = guarded(&label, || SerializedFileReader::new(file))?;
        let schema = reader.metadata().file_metadata().schema_descr().root_schema_ptr();
        let columns = schema.get_fields().iter().map(|field| field.name().trim().to_owned()).collect();
        let rows = Some(RowIter::from_file_into(Box::new(reader)));
        Ok(Self { label, schema, columns, selected: vec![], rows, number: 0 })
    }
}

/// Hugging Face keeps audio as a group of `bytes` (or `array`) and `path`. Only the path is of use.
fn without_audio(field: &TypePtr) -> Result<Option<TypePtr>, ParquetError> {
    let is_samples = |field: &TypePtr| matches!(field.name(), "bytes" | "array");
    if field.is_primitive() {
        let is_blob = field.get_physical_type() == parquet::basic::Type::BYTE_ARRAY
            && field.get_basic_info().converted_type() == parquet::basic::ConvertedType::NONE;
        return Ok((!is_blob || !matches!(field.name(), "audio" | "wav")).then(|| field.clone()));
    }
    if !field.get_fields().iter().any(is_samples) {
        return Ok(Some(field.clone()));
    }
    let Some(path) = field.get_fields().iter().find(|field| field.name() == "path") else { return Ok(None) };
    let group = Type::group_type_builder(field.name()).with_repetition(field.get_basic_info().repetition());
    Ok(Some(Arc::new(group.with_fields(vec![path.clone()]).build()?)))
}

fn to_value(field: &Field) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.as_str().into(),
        Field::Float(number) => number.to_string().into(),
        // NaN, which pandas writes for no value, becomes null.
        Field::Double(number) => (*number).into(),
        Field::Bytes(bytes) => bytes.as_utf8().map_or_else(|_| serde_json::json!({ "error": "not text" }), Value::from),
        Field::ListInternal(list) => list.elements().iter().map(to_value).collect(),
        Field::Group(row) => row.get_column_iter().map(|(name, field)| (name.clone(), to_value(field))).collect(),
        other => other.to_string().into(),
    }
}

impl Table for Parquet {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn select(&mut self, columns: &[usize]) -> Result<(), Error> {
        self.rows = guarded(&self.label, || {
            let mut fields = vec![];
            for (column, field) in self.schema.get_fields().iter().enumerate() {
                if let Some(field) = without_audio(field)?.filter(|_| columns.contains(&column)) {
                    self.selected.push(column);
                    fields.push(field);
                }
            }
            let projection = Type::group_type_builder(self.schema.name()).with_fields(fields).build()?;
            self.rows.take().map(|rows| rows.project(Some(projection))).transpose()
        })?;
        Ok(())
    }

    fn next(&mut self, cells: &mut Vec<Value>) -> Result<Option<usize>, Error> {
        let Some(row) = guarded(&self.label, || self.rows.as_mut().and_then(Iterator::next).transpose())? else {
            return Ok(None);
        };
        cells.resize(self.columns.len(), Value::Null);
        for (&column, (_, field)) in self.selected.iter().zip(row.get_column_iter()) {
            cells[column] = to_value(field);
        }
        self.number += 1;
        Ok(Some(self.number))
    }
}
