//! A decimal number of any length, held as its digits.

#[derive(Clone, Debug, Default)]
pub(super) struct Figure {
    pub negative: bool,
    pub whole: String,
    pub fraction: String,
}

pub(super) fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Figure {
    /// Reads "12", "-3.5" or ".5". A full stop is a decimal sign in any language.
    pub(super) fn parse(word: &str, decimal_sign: char) -> Option<Self> {
        if word.as_bytes().first()?.is_ascii_alphabetic() {
            return None;
        }
        let unsigned = word.strip_prefix('-').unwrap_or(word);
        let (whole, fraction) = match unsigned.split_once(['.', decimal_sign]) {
            Some((whole, fraction)) if all_digits(fraction) => (if whole.is_empty() { "0" } else { whole }, fraction),
            _ => (unsigned, ""),
        };
        all_digits(whole).then(|| Self { negative: unsigned != word, whole: whole.into(), fraction: fraction.into() })
    }

    /// The value of a whole number that is not negative.
    pub(super) fn count(&self) -> Option<u64> {
        self.whole.parse().ok().filter(|_| !self.negative && self.fraction.is_empty())
    }

    pub(super) fn add_zeros(&mut self, zeros: usize) {
        let moved = zeros.min(self.fraction.len());
        self.whole.extend(self.fraction.drain(..moved));
        self.whole.extend(std::iter::repeat_n('0', zeros - moved));
        let leading = self.whole.len() - self.whole.trim_start_matches('0').len();
        self.whole.drain(..leading.min(self.whole.len() - 1));
    }

    pub(super) fn text(&self, decimal_sign: char) -> String {
        let mut text = String::with_capacity(32);
        text.extend(self.negative.then_some('-'));
        text.push_str(&self.whole);
        text.extend((!self.fraction.is_empty()).then_some(decimal_sign));
        text + &self.fraction
    }
}
