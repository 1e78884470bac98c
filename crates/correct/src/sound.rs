//! A rough pronunciation from spelling. Names are in no dictionary, so both sides go through the same rules.
//!
//! A rule is `letters=sounds`, and the first that fits wins. `^` before the letters means the start of a word, and `+`
//! that a vowel came earlier. After a `/` comes what must follow: `$` the end, `V` a vowel, `F` e, i or y, `K` no vowel.
//! Among the sounds, `S` is that of "ship", `C` of "chip" and `T` of "thin".

pub(crate) const ENGLISH: &str = "^kn=n ^gn=n ^pn=n ^ps=s ^wr=r ^rh=r ^who=ho wh=w ^x=s ^gh=g ^mc=mak ^eu=yu \
    tch=C sch=sk chr=kr chl=kl ch=C sh=S th=T ph=f dg=j +ssi/V=S +ti/o=S +ti/a=S +ci/V=S +si/o=S +tur/e=Cer sc/F=s \
    c/F=s +gu/e=g gu/i=g g/F=j +que/$=k qu=kw gn/$=n mb/$=m mn/$=m eigh=e augh=o ough=o igh=i gh= alk=ok \
    eau=o +le/$=el +les/$=els +re/$=r +e/$= +ted/$=ted +ded/$=ded +ed/$=d +ses/$=ses +ces/$=ses +es/$=s +ous/$=es \
    +our/$=er +or/$=er +ar/$=er ee=i ea=i ie=i ey/$=i ei=e ey=e ai=e ay=e oa=o oo=u ou=ou ow/$=o ow=ou au=o aw=o \
    ew=u ue=u ui=u oy=oi ir/K=er ur/K=er +h/K= y/V=y y=i z=s";
pub(crate) const GERMAN: &str = "tsch=C sch=S chs=ks ^chr=kr ch=h ph=f th=t dt=t qu=kw ^st=St ^sp=Sp tz=ts z=ts v=f w=v \
    j=y ie=i ai=ai ei=ai ey=ai ay=ai eu=oi äu=oi ä=e ae=e oe=o ue=u ß=s +h/K= d/$=t b/$=p g/$=k y=i";
pub(crate) const SPANISH: &str = "ch=C sh=S ll=y qu=k gu/F=g g/F=h c/F=s j=h h= z=s v=b ñ=ny y/V=y y=i";
pub(crate) const FRENCH: &str = "chr=kr ch=S sh=S ph=f qu=k gu/F=g g/F=j c/F=s ç=s gn=ny h= eau=o au=o ou=u oi=wa ai=e \
    ei=e eu=e œ=e en/K=an em/K=an +er/$=e +ez/$=e +et/$=e +es/$= +e/$= +ts/$= +ds/$= +s/$= +t/$= +d/$= +x/$= \
    +ti/o=si y=i z=s";
pub(crate) const ITALIAN: &str = "sch=sk sci/V=S sc/F=S ch=k gh=g ci/V=C c/F=C gli=li gi/V=j g/F=j gn=ny qu=kw h= zz=ts \
    z=ts j=i y=i";
pub(crate) const DUTCH: &str =
    "sch/$=s ch=h g=h ph=f th=t qu=kw c/F=s ij=ei y=i ie=i oe=u au=ou dt/$=t d/$=t j=y v=f z=s";
pub(crate) const PORTUGUESE: &str = "ch=S sh=S lh=ly nh=ny qu/F=k gu/F=g g/F=j sc/F=s c/F=s ç=s x=S h= z=s ão=an \
    am/$=an m/K=n ou=o y=i";
/// What holds in most languages written in Latin letters.
const GENERAL: &str = "ph=f c=k q=k x=ks";

struct Rule {
    at_start: bool,
    after_vowel: bool,
    letters: Vec<char>,
    before: Option<char>,
    sounds: &'static str,
}

/// By first letter.
pub(crate) struct Rules(foldhash::HashMap<char, Vec<Rule>>);

pub(crate) fn is_vowel(c: char) -> bool {
    matches!(c, 'a' | 'e' | 'i' | 'o' | 'u')
}

impl Rules {
    pub fn new(rules: &'static str) -> Self {
        let mut by_letter = foldhash::HashMap::<char, Vec<Rule>>::default();
        for rule in rules.split_whitespace().chain(GENERAL.split_whitespace()) {
            let (pattern, sounds) = rule.split_once('=').expect("each built-in rule has its sounds");
            let (letters, before) = pattern.split_once('/').unwrap_or((pattern, ""));
            let letters = Vec::from_iter(letters.trim_start_matches(['^', '+']).chars());
            let at_start = rule.starts_with('^');
            let after_vowel = rule.starts_with('+');
            let before = before.chars().next();
            by_letter.entry(letters[0]).or_default().push(Rule { at_start, after_vowel, letters, before, sounds });
        }
        Self(by_letter)
    }

    /// Appends the sounds of one lower-case word. `bare` has the same letters without their accents.
    pub fn say(&self, word: &[char], bare: &[char], sounds: &mut Vec<char>) {
        let mut at = 0;
        let mut after_vowel = false;
        let is_vowel_letter = |c: char| is_vowel(c) || c == 'y';
        while at < word.len() {
            let fits = |rule: &&Rule| {
                let next = bare.get(at + rule.letters.len()).copied();
                word[at..].starts_with(&rule.letters)
                    && (!rule.at_start || at == 0)
                    && (!rule.after_vowel || after_vowel)
                    && rule.before.is_none_or(|before| match before {
                        '$' => next.is_none(),
                        'V' => next.is_some_and(is_vowel),
                        'K' => !next.is_some_and(is_vowel_letter),
                        'F' => matches!(next, Some('e' | 'i' | 'y')),
                        letter => next == Some(letter),
                    })
            };
            let rule = self.0.get(&word[at]).and_then(|rules| rules.iter().find(fits));
            match rule {
                Some(rule) => rule.sounds.chars().for_each(|sound| push(sounds, sound)),
                None => push(sounds, bare[at]),
            }
            let end = at + rule.map_or(1, |rule| rule.letters.len());
            after_vowel |= bare[at..end].iter().copied().any(is_vowel_letter);
            at = end;
        }
    }
}

/// A doubled sound is recognised once, within a word or across two.
pub(crate) fn push(sounds: &mut Vec<char>, sound: char) {
    if sounds.last() != Some(&sound) {
        sounds.push(sound);
    }
}

/// How many groups [`group`] has.
pub(crate) const GROUPS: u32 = 11;

/// Sounds that are easily taken for each other have one number. Letters of other alphabets have none.
pub(crate) fn group(sound: char) -> Option<u32> {
    Some(match sound {
        'a' | 'e' | 'i' | 'o' | 'u' => 0,
        'p' | 'b' => 1,
        't' | 'd' | 'T' => 2,
        'k' | 'g' => 3,
        'f' | 'v' => 4,
        's' | 'z' => 5,
        'S' | 'C' | 'j' => 6,
        'm' | 'n' => 7,
        'l' => 8,
        'r' => 9,
        'h' | 'w' | 'y' => 10,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::language::Language;
    use crate::word::Word;

    #[test]
    fn homophones_sound_the_same() {
        let pairs = "en knight night, en phase faze, en wright right, de Meyer Maier, de Schmidt Schmitt, \
            es vaca baca, es halla aya, fr pot peau, fr vert verre, it hanno anno, nl wij wei, pt chá xá";
        for pair in pairs.split(", ") {
            let [code, one, other] = Vec::from_iter(pair.split(' '))[..] else { panic!("{pair}") };
            let sounds = |text| Word::new(text, None, Language::of(Some(code))).form.sounds;
            assert_eq!(sounds(one), sounds(other), "{pair}");
        }
    }
}
