use misheard_core::{Error, Hypothesis, Row, Rows};

/// Two lists of texts as rows, numbered from 1.
pub(crate) struct Pairs<'a, R, H> {
    references: &'a [R],
    hypotheses: &'a [H],
    done: usize,
}

impl<'a, R, H> Pairs<'a, R, H> {
    pub(crate) fn new(references: &'a [R], hypotheses: &'a [H]) -> Result<Self, Error> {
        if references.len() != hypotheses.len() {
            return Err(Error::Usage(format!(
                "{} references cannot pair with {} hypotheses",
                references.len(),
                hypotheses.len()
            )));
        }
        Ok(Self { references, hypotheses, done: 0 })
    }
}

impl<R: AsRef<str> + Sync, H: AsRef<str> + Sync> Rows for Pairs<'_, R, H> {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        vec!["hypotheses".to_owned()]
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        let Some(reference) = self.references.get(self.done) else { return Ok(false) };
        row.reference.set(reference.as_ref());
        row.hypotheses.resize_with(1, Hypothesis::default);
        row.hypotheses[0].transcript.set(self.hypotheses[self.done].as_ref());
        self.done += 1;
        row.id = self.done.to_string();
        Ok(true)
    }
}
