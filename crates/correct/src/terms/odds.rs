//! Weighs "the term was said and misheard" against "the words were heard right".

use crate::language::Language;
use crate::word::{Word, confidence_of, form_of};

/// Heard words beside the words of a term that would replace them.
pub(super) struct Evidence<'a> {
    pub heard: &'a [Word],
    pub wanted: &'a [Word],
    /// The term's other words, which were heard as they are written.
    pub agreeing_rarity: f32,
    pub sound_distance: f32,
    pub letter_distance: f32,
    pub terms: usize,
}

impl Evidence<'_> {
    pub fn log_odds(&self, language: &Language) -> f32 {
        let (h, w) = (form_of(self.heard), form_of(self.wanted));
        let rar = |x: &[Word]| x.iter().map(|w| w.rarity).sum::<f32>();
        let mz = |x: &[Word]| x.iter().map(|w| w.zipf).fold(9.0, f32::min);
        let (p, s) = h.shared_ends(&w);
        if std::env::var_os("DUMP").is_some() {
            eprint!("{}", format!("\t{}\t{}\t{:?}\n", crate::word::key_of(self.heard), crate::word::key_of(self.wanted), [self.sound_distance, self.letter_distance, h.sounds.len() as f32, w.sounds.len() as f32, h.letters.len() as f32, w.letters.len() as f32, rar(self.heard), mz(self.heard), rar(self.wanted), mz(self.wanted), self.agreeing_rarity, self.heard.len() as f32, self.wanted.len() as f32, p as f32, s as f32, self.terms as f32, confidence_of(self.heard).unwrap_or(-1.0), f32::from(language.is_unlisted(mz(self.heard)))]));
            return -1.0;
        }
        rar(self.heard).min(8.0) - 5.0 - self.sound_distance - self.letter_distance
    }
}
