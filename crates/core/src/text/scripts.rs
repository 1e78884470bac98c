//! `--fold-script`: Traditional Chinese becomes Simplified, and Serbian Cyrillic becomes Latin.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;

const SIMPLIFIED_TABLE: &str = include_str!("../../data/unicode/simplified.txt");

static SIMPLIFIED: LazyLock<HashMap<char, &str>> = LazyLock::new(|| {
    let pair = |line: &'static str| line.chars().next().map(|first| (first, &line[first.len_utf8()..]));
    SIMPLIFIED_TABLE.lines().filter_map(pair).collect()
});

const CYRILLIC: &str = "абвгдђежзијклљмнњопрстћуфхцчџшАБВГДЂЕЖЗИЈКЛЉМНЊОПРСТЋУФХЦЧЏШ";
const LATIN: &str = "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š \
    A B V G D Đ E Ž Z I J K L Lj M N Nj O P R S T Ć U F H C Č Dž Š";

static SERBIAN: LazyLock<HashMap<char, &str>> = LazyLock::new(|| CYRILLIC.chars().zip(LATIN.split(' ')).collect());

/// With Simplified characters for Traditional ones.
pub fn to_simplified(text: &str) -> String {
    ScriptFold { chinese: true, serbian: false }.apply(text).into_owned()
}

/// The folds that suit a language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScriptFold {
    chinese: bool,
    serbian: bool,
}

impl ScriptFold {
    /// English gets both, since it is the language of rows that name none.
    pub(crate) fn of(code: &str) -> Self {
        Self {
            // Japanese and Korean keep characters apart that Simplified Chinese joins, such as 后 and 後.
            chinese: !matches!(code, "ja" | "ko"),
            serbian: matches!(code, "sr" | "bs" | "hr" | "cnr" | "sh" | "hbs" | "en"),
        }
    }

    pub(crate) fn apply(self, word: &str) -> Cow<'_, str> {
        let other = |c: char| match c {
            'Ђ'..='џ' if self.serbian => SERBIAN.get(&c),
            '\u{3400}'.. if self.chinese => SIMPLIFIED.get(&c),
            _ => None,
        };
        if word.chars().all(|c| other(c).is_none()) {
            return word.into();
        }
        let mut folded = String::with_capacity(word.len());
        word.chars().for_each(|c| folded.push_str(other(c).copied().unwrap_or(c.encode_utf8(&mut [0; 4]))));
        folded.into()
    }
}
