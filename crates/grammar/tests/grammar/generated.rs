//! Small grammars of words that are much alike, each with all its sentences.

use std::collections::BTreeMap;

use serde_json::json;

/// Some have one mark and some two, which the repairs price differently. No word of these is in any list.
const LETTERS: [char; 7] = ['k', 'z', 'w', 'ắ', 'ậ', 'ă', 'ộ'];

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    pub fn one_of<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// One letter changed, added or lost.
    pub fn slip(&mut self, text: &str) -> String {
        let mut letters = Vec::from_iter(text.chars());
        let at = *self.one_of(&Vec::from_iter((0..letters.len()).filter(|&at| letters[at] != ' ')));
        match self.below(4) {
            0 => letters.insert(at, *self.one_of(&LETTERS)),
            1 => _ = letters.remove(at),
            _ => letters[at] = *self.one_of(&LETTERS),
        }
        String::from_iter(letters)
    }

    /// Variants of one word.
    fn alike(&mut self) -> Vec<String> {
        let word = String::from_iter((0..5 + self.below(2)).map(|_| *self.one_of(&LETTERS)));
        let mut words = Vec::from_iter((0..3).map(|_| self.slip(&word)));
        words.sort();
        words.dedup();
        words
    }
}

pub struct Generated {
    pub yaml: String,
    /// With their meanings, as `shown` writes them.
    pub sentences: Vec<(String, String)>,
}

impl Generated {
    pub fn new(random: &mut Random) -> Self {
        let [verbs, things, values] = [(); 3].map(|()| random.alike());
        let mut intents = BTreeMap::new();
        let mut sentences = Vec::new();
        for (at, verb) in verbs.iter().enumerate() {
            let [one, other] = [(); 2].map(|()| random.one_of(&things));
            let has_slot = random.below(2) == 0;
            let template = format!("{verb} ({one}|{other}){}", if has_slot { " {value}" } else { "" });
            intents.insert(format!("i{at}"), json!({"data": [{"sentences": [template]}]}));
            for thing in [one, other] {
                let filled = |value| (format!("{verb} {thing} {value}"), format!("i{at} value={value}"));
                if has_slot {
                    sentences.extend(values.iter().map(filled));
                } else {
                    sentences.push((format!("{verb} {thing}"), format!("i{at}")));
                }
            }
        }
        let yaml = json!({"language": "vi", "intents": intents, "lists": {"value": {"values": values}}}).to_string();
        Self { yaml, sentences }
    }
}
