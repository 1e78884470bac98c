//! Pairing of files without ids: the nth row goes with the nth.

use crate::Error;
use crate::source::{Record, Side, split_kaldi};

#[derive(Default)]
pub(crate) struct ByPosition {
    /// Rows read, without the blank lines at the end.
    count: usize,
    ended: bool,
}

impl ByPosition {
    pub fn next(&mut self, side: &mut Side, record: &mut Record) -> Result<bool, Error> {
        self.ended = self.ended || !side.source.next(record)?;
        self.count += usize::from(!self.ended);
        Ok(!self.ended)
    }

    /// After the end, makes a blank last line row `number`, since another file has text there.
    pub fn pad(side: &mut Side, record: &mut Record, number: usize) -> bool {
        let padded = side.source.take_trailing_blank();
        if padded {
            record.set(&number.to_string(), number, "");
        }
        padded
    }

    /// Reads both files to the end, to say how they differ.
    pub fn unequal(sides: [(&mut Self, &mut Side); 2]) -> Error {
        let mut counts = vec![];
        for (reader, side) in sides {
            loop {
                match reader.next(side, &mut Record::default()) {
                    Ok(true) => {}
                    Ok(false) => break,
                    Err(error) => return error,
                }
            }
            if reader.count == 0 {
                return Error::file(&side.label, "there are no rows");
            }
            counts.push(format!("{} has {} row{}", side.label, reader.count, if reader.count == 1 { "" } else { "s" }));
        }
        Error::Mismatch(format!(
            "{}, and without ids on both sides rows are paired by position; \
             add the rows or the ids, or score each file as one text with --format document",
            counts.join(" but ")
        ))
    }

    /// Refuses lines taken for plain text that begin with the ids of the file that they are paired with.
    pub fn check_for_id(plain: (&Side, &Record), keyed: (&Side, &Record), flag: &str) -> Result<(), Error> {
        let first_word =
            |record: &Record| split_kaldi(&record.texts[0].transcript.text).is_some_and(|(word, _)| word == keyed.1.id);
        if plain.0.guessed_plain && keyed.0.has_ids && first_word(plain.1) && !first_word(keyed.1) {
            let id = &keyed.1.id;
            let other = &keyed.0.label;
            let cause =
                format!("{id:?} is this row's id in {other}; give {flag} kaldi if it is one here, else {flag} lines");
            return Err(Error::at(&plain.0.label, plain.1.line, cause));
        }
        Ok(())
    }
}
