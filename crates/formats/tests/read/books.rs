//! The binary tables.

use std::sync::Arc;

use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use rust_xlsxwriter::Workbook;

use super::*;

#[test]
fn a_workbook_is_read_from_the_sheet_with_the_table() {
    let folder = Folder::new();
    let paths = [folder.path("t.xlsx")];
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "Notes").unwrap();
    let sheet = book.add_worksheet();
    sheet.write(0, 0, "Results").unwrap().write_row(2, 1, ["ID", "Reference", "Hypothesis"]).unwrap();
    sheet.write(3, 1, 1).unwrap().write(3, 2, "forty two").unwrap().write(3, 3, 42).unwrap();
    sheet.write(5, 1, 2).unwrap().write(5, 2, "no").unwrap();
    book.save(&paths[0]).unwrap();
    assert_eq!(read_paths(&paths, &InputOptions::default()).unwrap().brief(), ["1|forty two|42", "2|no|"]);

    book.add_worksheet().write_row(0, 0, ["id", "ref", "hyp"]).unwrap();
    book.save(&paths[0]).unwrap();
    assert_refused(read_paths(&paths, &InputOptions::default()), &["Sheet2, Sheet3"]);
}

#[test]
fn a_date_in_a_workbook_is_no_count_of_days() {
    let folder = Folder::new();
    let paths = [folder.path("t.xlsx")];
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    let as_date = rust_xlsxwriter::Format::new().set_num_format("dd/mm/yyyy");
    sheet.write_row(0, 0, ["id", "ref", "hyp"]).unwrap();
    for (row, days) in [(1, 45_688.0), (2, 45_688.5)] {
        sheet.write_with_format(row, 0, days, &as_date).unwrap().write_row(row, 1, ["a", "b"]).unwrap();
    }
    book.save(&paths[0]).unwrap();
    let read = read_paths(&paths, &InputOptions::default()).unwrap();
    assert_eq!(read.brief(), ["2025-01-31|a|b", "2025-01-31 12:00:00|a|b"]);
}

#[test]
fn parquet_takes_ids_from_the_audio_path_and_leaves_the_audio_unread() {
    let schema = "message m { optional group audio { optional binary bytes; optional binary path (UTF8); } \
                  optional binary sentence (UTF8); }";
    let mut bytes = vec![];
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(&mut bytes, schema, Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for (values, level) in [(["RIFF1", "RIFF2"], 2), (["x/u1.mp3", "x/u2.mp3"], 2), (["yes", "no"], 1)] {
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<ByteArrayType>().write_batch(&values.map(ByteArray::from), Some(&[level; 2]), None).unwrap();
        column.close().unwrap();
    }
    let (start, length) = group.close().unwrap().column(0).byte_range();
    writer.close().unwrap();
    // Reading the audio would now fail.
    bytes[start as usize..][..length as usize].fill(0xff);
    let folder = Folder::new();
    let paths = [folder.write("t.parquet", bytes), folder.write("h.txt", "u2 now\nu1 yes\n")];
    assert_eq!(read_paths(&paths, &InputOptions::default()).unwrap().brief(), ["u1|yes|yes", "u2|no|now"]);
}

#[test]
fn a_damaged_file_is_refused() {
    assert_refused(read(&[("t.xlsx", "ref,hyp\n")]), &["t.xlsx", "workbook"]);
    assert_refused(read(&[("t.parquet", "ref,hyp\na,b\n")]), &["t.parquet", "Parquet"]);
}
