use misheard_core::{Error, Hypothesis, Row, Rows};

/// References and each named system's hypotheses as rows, numbered from 1.
pub(crate) struct Pairs<'a, R, H> {
    references: &'a [R],
    systems: &'a [(&'a str, &'a [H])],
    done: usize,
}

impl<'a, R, H> Pairs<'a, R, H> {
    pub(crate) fn new(references: &'a [R], systems: &'a [(&'a str, &'a [H])]) -> Result<Self, Error> {
        for (at, (name, hypotheses)) in systems.iter().enumerate() {
            if references.len() != hypotheses.len() {
                let of = if systems.len() > 1 { format!(" of {name}") } else { String::new() };
                let cause =
                    format!("{} references cannot pair with {} hypotheses{of}", references.len(), hypotheses.len());
                return Err(Error::Usage(cause));
            }
            if systems[..at].iter().any(|(earlier, _)| earlier == name) {
                return Err(Error::Usage(format!("two systems are named {name:?}")));
            }
        }
        Ok(Self { references, systems, done: 0 })
    }
}

impl<R: AsRef<str> + Sync, H: AsRef<str> + Sync> Rows for Pairs<'_, R, H> {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        self.systems.iter().map(|&(name, _)| name.to_owned()).collect()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        let Some(reference) = self.references.get(self.done) else { return Ok(false) };
        row.reference.set(reference.as_ref());
        row.hypotheses.resize_with(self.systems.len(), Hypothesis::default);
        for (hypothesis, (_, texts)) in row.hypotheses.iter_mut().zip(self.systems) {
            hypothesis.transcript.set(texts[self.done].as_ref());
        }
        self.done += 1;
        row.id = self.done.to_string();
        Ok(true)
    }
}
