//! What `standard` makes equal, and what it keeps apart.

use misheard::{Kind, Normalizer, Options, Unit};
use proptest::prelude::*;

/// `language | one text | another`.
const SAME: &str = "
en | a hundred and five | 105
en | two thousand and three thousand | 2,000 and 3,000
en | one thousand, two hundred | 1200
en | one hundred two hundred | 100 200
en | twenty five hundred | 2,500
en | two point five billion dollars | $2.5bn
en | three point one four one | 3.141
en | zero point oh five | .05
en | two and a half percent | 2.5 per cent
en | fifty cents | $0.50
en | one dollar | $1.00
en | minus five dollars | -$5
en | the twenty first of May | the 21st of May
en | in twenty twenty one | in 2021
en | nineteen oh five | 1905
en | the nineteen nineties | the 1990's
en | three thirty p m | 3:30 p.m.
en | three oh five | 3:05
en | nine o'clock | 9:00
en | nine a m | 9:00 AM
en | seven pm | 7pm
en | five kilometres | 5km
en | the neighbour's cheque | the neighbor's check
en | oﬃce | office
en | the U.S.A. | the USA
en-IN | one hundred thousand | 1,00,000
pcm | five thousand naira | ₦5,000
vi | hai mươi lăm | 25
vi | hai mươi năm | 20 năm
vi | mười một | 11
vi | một trăm linh năm | 105
vi | hai nghìn không trăm hai mươi tư | 2024
vi | năm hai nghìn | năm 2.000
vi | ba phẩy năm phần trăm | 3,5%
vi | không phẩy năm | 0,5
vi | bảy giờ ba mươi | 7h30
vi | hai triệu đồng | 2.000.000đ
tr | bin dokuz yüz seksen dört | 1984
tr | onbeş | on beş
tr | yüzde yirmi beş | %25
tr | iki buçuk milyon | 2.500.000
tr | üçüncü kat | 3. kat
gl | trinta e cinco | 35
gl | dous mil cincocentos euros | 2.500 €
gl | cento vinte e tres | 123
gl | o terceiro | o 3º
es | doscientos treinta y cinco | 235
es | tres coma cinco por ciento | 3,5 %
es | dos millones | 2 millones
es | un euro | 1 €
es | el quinto | el 5.º
pt | vinte e cinco reais | R$ 25
fr | quatre-vingt-dix-sept | 97
fr | vingt et un mille | 21 000
fr | quinze heures trente | 15h30
fr | le troisième | le 3e
fr | l'œuf | l' oeuf
de | einundzwanzig Prozent | 21 %
de | zweitausendvierundzwanzig | 2024
de | am dritten Mai | am 3. Mai
de | fünfzehn Uhr dreißig | 15:30 Uhr
it | ventitré | 23
nl | drieëntwintig | 23
da | treogtyve | 23
ar | ٢٥ | 25
";

const DIFFERENT: &str = "
en | twenty, five | 25
en | one two | 12
en | 1,5 | 15
en | 3.10 | 3.1
en | 10² | 102
en | 5-10 | 5 -10
en | not able | notable
en | it's | its
en | he's gone | he is gone
en | C++ | C
en | three pm | three am
en | two thirds | 2 3
vi | không | 0
vi | hai mươi năm | 25
es | un perro | una perro
fr | un | une
de | dritte | drei
de | 1.000 | 1,000
";

fn errors(line: &str) -> u64 {
    let [language, one, other] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
    misheard::count(&[one], &[other], &Options::default().language(language)).unwrap().errors()
}

#[test]
fn one_meaning_in_two_spellings_is_no_error() {
    assert_eq!(SAME.trim().lines().filter(|line| errors(line) > 0).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn two_meanings_stay_apart() {
    assert_eq!(DIFFERENT.trim().lines().filter(|line| errors(line) == 0).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_language_without_rules_says_so() {
    let score = misheard::score(&["ọ̀kan"], &["1"], &Options::default().language("yo")).unwrap();
    assert!(score.signature().contains("lang:yo(general-rules)"), "{}", score.signature());
}

#[test]
fn dictionary_words_do_not_depend_on_spaces() {
    for (language, text) in [
        ("th", "ฉัน ชอบ กิน ข้าว"),
        ("zh", "我们 明天 开会"),
        ("ja", "東京 へ 行く"),
        ("km", "ខ្ញុំ ស្រឡាញ់ អ្នក"),
        ("lo", "ຂ້ອຍ ຮັກ ເຈົ້າ"),
    ] {
        let options = Options::default().language(language).unit(Unit::Dictionary);
        let words = misheard::normalize(&text.replace(' ', ""), &options).unwrap();
        assert!((2..=4).contains(&words.len()), "{words:?}");
        assert_eq!(misheard::normalize(text, &options).unwrap(), words);
    }
}

#[test]
fn a_grapheme_is_a_letter_with_its_marks() {
    assert_eq!(misheard::normalize("ข้าว", &Options::default().unit(Unit::Grapheme)).unwrap(), ["ข้", "า", "ว"]);
}

fn in_english(number: u32) -> String {
    let small: Vec<_> = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(' ').collect();
    let tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
    let (head, rest) = match number {
        ..20 => (small[number as usize].to_owned(), 0),
        20..100 => (tens[number as usize / 10 - 2].to_owned(), number % 10),
        100..1000 => (in_english(number / 100) + " hundred", number % 100),
        1000..1_000_000 => (in_english(number / 1000) + " thousand", number % 1000),
        _ => (in_english(number / 1_000_000) + " million", number % 1_000_000),
    };
    let joiner = if number >= 100 && rest < 100 { " and " } else { " " };
    if rest == 0 { head } else { head + joiner + &in_english(rest) }
}

const AWKWARD: &str = "(one|twenty|hundred|million|and|a|point|half|dollars|mil|e|mươi|không|trăm|bin|cent|uhr|minus|<|]|[0-9]{1,22}|[$€%.,:'_-]|\\PC| | | ){0,30}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_english_number_reads_back(number in prop_oneof![0..3000u32, 0..1_000_000_000u32]) {
        prop_assert_eq!(misheard::normalize(&in_english(number), &Options::default()).unwrap(), [number.to_string()]);
    }

    #[test]
    fn any_text_is_accounted_for(
        one in AWKWARD,
        other in AWKWARD,
        language in prop::sample::select(&["en", "vi", "tr", "gl", "de", "fr", "th", "ar"][..]),
        normalizer in prop::sample::select(&[Normalizer::None, Normalizer::Basic, Normalizer::Standard, Normalizer::Standard, Normalizer::Whisper, Normalizer::WhisperBasic][..]),
        unit in prop::sample::select(&[Unit::Word, Unit::Word, Unit::Char, Unit::Mixed, Unit::Grapheme, Unit::Dictionary][..]),
    ) {
        let options = Options::default().language(language).normalizer(normalizer).unit(unit);
        let score = misheard::score(&[&one], &[&other], &options).unwrap();
        let kinds = [Kind::Name, Kind::Number, Kind::Negation, Kind::Date, Kind::Filler, Kind::Function, Kind::Content, Kind::Reversal];
        prop_assert_eq!(kinds.map(|kind| score.errors_of(kind)).iter().sum::<u64>(), score.counts().errors());
        prop_assert_eq!(score.counts().ref_len() as usize, misheard::normalize(&one, &options).unwrap().len());
    }
}
