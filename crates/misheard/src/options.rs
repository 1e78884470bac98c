use misheard_core::{Normalizer, Settings, Unit};

/// How to score. The default is English words under the standard normaliser, on all cores.
///
/// ```
/// use misheard::{Normalizer, Options};
///
/// let options = Options::default().language("th").normalizer(Normalizer::Basic);
/// assert_eq!(misheard::count(&["ไป ตลาด"], &["ไปตลาด"], &options)?.errors(), 0);
/// # Ok::<(), misheard::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) settings: Settings,
    pub(crate) threads: Option<usize>,
}

impl Options {
    /// How text is evened out before it is compared.
    pub fn normalizer(mut self, normalizer: Normalizer) -> Self {
        self.settings.text.normalizer = normalizer;
        self
    }

    /// The language, as a BCP 47 tag such as `vi` or `pt-BR`, or by its name.
    pub fn language(mut self, tag: &str) -> Self {
        self.settings.language = Some(tag.to_owned());
        self
    }

    /// What is counted.
    pub fn unit(mut self, unit: Unit) -> Self {
        self.settings.text.unit = unit;
        self
    }

    /// Whether Traditional and Simplified Chinese, or Cyrillic and Latin Serbian, count as one.
    pub fn fold_script(mut self, fold: bool) -> Self {
        self.settings.text.fold_script = fold;
        self
    }

    /// How many threads to use. It never changes a score.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }
}
