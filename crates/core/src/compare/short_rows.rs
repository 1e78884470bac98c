//! Counting a short row by the words themselves, with no vocabulary.

use misheard_words::{MAX_WORDS, Words, shared_bytes};

use super::Comparer;
use crate::{Counts, Transcript, Unit};

/// The words of a longer pair of texts repeat so often that looking them up costs little.
const MAX_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct ShortRow {
    /// Those of the reference, and then those of the hypothesis but for the ends that its text shares with that.
    words: Words,
    /// The units of the words that both sides start and end with, which are not aligned.
    shared_units: usize,
    /// The reference's other units, and the hypothesis's after them.
    units: Vec<u32>,
    ref_len: usize,
}

impl Comparer<'_> {
    /// The counts of [`Self::compare`], unless the row needs what only that does.
    pub(super) fn count_short(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Option<Counts> {
        self.read_short(reference, hypothesis)?;
        let (ref_side, hyp_side) = self.short.units.split_at(self.short.ref_len);
        Some(Counts::of_errors(self.aligner.count(ref_side, hyp_side), ref_side.len() + self.short.shared_units))
    }

    /// The same for the errors and N.
    pub(super) fn errors_of_short(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Option<(u64, u64)> {
        self.read_short(reference, hypothesis)?;
        let (ref_side, hyp_side) = self.short.units.split_at(self.short.ref_len);
        Some((self.aligner.distance(ref_side, hyp_side) as u64, (ref_side.len() + self.short.shared_units) as u64))
    }

    fn read_short(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Option<()> {
        if reference.text.len() + hypothesis.text.len() > MAX_BYTES
            || !self.tokenizer.rules().has_plain_words()
            || self.settings.compounds
            || self.settings.permute_speakers
            || self.needs_graph(reference, hypothesis)
        {
            return None;
        }
        let rules = self.tokenizer.rules();
        let by_word = rules.unit == Unit::Word;
        let between = (!by_word && rules.settings.count_spaces).then_some(' ');
        // A space beside a shared word may be there on one side only.
        let shares = between.is_none();

        let ShortRow { words, shared_units, units, ref_len } = &mut self.short;
        let [start, end] = if shares { shared_bytes(&reference.text, &hypothesis.text) } else { [0, 0] };
        words.clear();
        let (facing, left_out) =
            self.tokenizer.push_middle_words(&reference.text, start..reference.text.len() - end, words)?;
        let ref_words = words.len();
        self.tokenizer.push_plain_words(&hypothesis.text[start..hypothesis.text.len() - end], &mut [], words)?;
        (words.len() <= MAX_WORDS).then_some(())?;

        // Texts that differ in capitals or commas may share more words than bytes.
        let middles = [facing, ref_words..words.len()];
        let [start, end] = if shares { words.shared_ends(middles.clone()) } else { [0, 0] };
        let [ref_middle, hyp_middle] = middles.map(|middle| middle.start + start..middle.end - end);
        units.clear();
        if by_word {
            *shared_units = left_out + ref_words - ref_middle.len();
            *ref_len = ref_middle.len();
            words.number([ref_middle, hyp_middle], units);
        } else {
            *shared_units =
                left_out + words.count_letters(0..ref_middle.start) + words.count_letters(ref_middle.end..ref_words);
            words.push_letters(ref_middle, between, units);
            *ref_len = units.len();
            words.push_letters(hyp_middle, between, units);
        }
        self.aligned.clear();
        self.has_reference = false;
        Some(())
    }
}
