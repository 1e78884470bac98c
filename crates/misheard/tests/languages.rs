//! Numbers, letters, scripts and word lists beyond English. The pairs are model-labelled.

use misheard::{Kind, Options, Unit};
use proptest::prelude::*;
use serde_json::Value;

fn options(language: &str) -> Options {
    Options::default().language(language)
}

/// The lines of `languages/NAME.txt` whose texts are not as the sign between them says: `=` agree, `≠` differ.
fn wrong_pairs(file: &str, options: impl Fn(&str) -> Options) -> Vec<String> {
    let is_wrong = |line: &&str| {
        let (language, pair) = line.split_once(": ").unwrap();
        let (one, other) = pair.split_once(" = ").or_else(|| pair.split_once(" ≠ ")).unwrap();
        [[one, other], [other, one]].iter().any(|[reference, hypothesis]| {
            let counts = misheard::count(&[reference], &[hypothesis], &options(language)).unwrap();
            assert_eq!(misheard::score(&[reference], &[hypothesis], &options(language)).unwrap().counts(), counts);
            (counts.errors() == 0) != pair.contains(" = ")
        })
    };
    let pairs = file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    pairs.filter(is_wrong).map(str::to_owned).collect()
}

#[test]
fn the_reported_pairs_have_their_counts() {
    let mut wrong = Vec::new();
    for line in include_str!("languages/reported.jsonl").lines() {
        let pair: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| pair[key].as_str().unwrap();
        let options = options(text("lang")).unit(text("unit").parse().unwrap());
        let options = options.fold_script(pair["options"] == "--fold-script");
        let counts = misheard::count(&[text("ref")], &[text("hyp")], &options).unwrap();
        let right = pair["errors"].as_u64().map_or(counts.errors() > 0, |errors| counts.errors() == errors)
            && pair["ref_len"].as_u64().is_none_or(|length| counts.ref_len() == length);
        if !right {
            wrong.push(format!("{}: {counts:?}", text("id")));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_number_equals_its_digits_and_no_other_number() {
    assert_eq!(wrong_pairs(include_str!("languages/numbers.txt"), options), [""; 0]);
}

#[test]
fn two_encodings_of_a_letter_agree_and_two_letters_do_not() {
    assert_eq!(wrong_pairs(include_str!("languages/letters.txt"), options), [""; 0]);
}

#[test]
fn scripts_are_folded_only_on_request() {
    let pairs = include_str!("languages/scripts.txt");
    assert_eq!(wrong_pairs(pairs, |language| options(language).fold_script(true)), [""; 0]);
    assert_eq!(wrong_pairs(&pairs.replace(" = ", " ≠ "), options), [""; 0]);
    let folded = misheard::score(&["我们"], &["我們"], &options("zh").fold_script(true)).unwrap();
    assert!(folded.signature().contains("|script:fold"), "{}", folded.signature());
}

#[test]
fn words_that_only_hold_a_numeral_are_left_alone() {
    for (language, text) in [
        ("zh", "我们一起统一了十分重要的百姓大陆三四个万一"),
        ("ja", "千葉の百貨店で一緒に参加"),
        ("ko", "이 사과는 오늘 공사 일이 만족 천천히"),
        ("th", "เขาสามารถไปห้างเรียบร้อยแล้ว"),
    ] {
        assert_eq!(misheard::normalize(text, &options(language).unit(Unit::Word)).unwrap().join(" "), text);
    }
}

/// `language | negation | date | filler`, each as a text and the same text without that word.
const KINDS: &str = "
ar | لا أريد / أريد | نلتقي الخميس / نلتقي | اممم نعم / نعم
bn | আমি যাব না / আমি যাব | সোমবার এসো / এসো | উমম এসো / এসো
de | nicht gut / gut | am Montag / am | ähm gut / gut
es | no voy / voy | el lunes / el | eh voy / voy
fa | نمی‌روم خانه / خانه | فردا بیا / بیا | اوم بیا / بیا
fr | pas bon / bon | lundi soir / soir | euh bon / bon
gu | સારું નથી / સારું | સોમવારે આવો / આવો | હમ્મ આવો / આવો
ha | babu ruwa / ruwa | zo gobe / zo | hmm zo / zo
hi | मैं नहीं जाऊँगा / मैं जाऊँगा | फ़रवरी में / में | उम्म ठीक / ठीक
id | tidak mau / mau | hari senin / hari | anu mau / mau
it | non vado / vado | vado lunedì / vado | ehm vado / vado
ja | 食べない / 食べ | 月曜日に / に | えーと行く / 行く
jv | ora gelem / gelem | teka sesuk / teka | anu teka / teka
ko | 가지 않아요 / 가지 | 월요일에 가요 / 가요 | 음 가요 / 가요
mr | मला नको / मला | उद्या ये / ये | हम्म ठीक / ठीक
nl | niet goed / goed | op maandag / op | ehm goed / goed
pa | ਠੀਕ ਨਹੀਂ / ਠੀਕ | ਸੋਮਵਾਰ ਆਓ / ਆਓ | ਉਮ ਆਓ / ਆਓ
pl | nie idę / idę | w piątek / w | yyy idę / idę
pt | não vou / vou | vou amanhã / vou | hum vou / vou
ru | я не иду / я иду | в пятницу / в | эм иду / иду
sw | hatutakuja sisi / sisi | njoo kesho / njoo | mmm njoo / njoo
ta | நான் வரவில்லை / நான் | நாளை வா / வா | ம்ம் வா / வா
te | నేను రాలేదు / నేను | రేపు రా / రా | ఉమ్ రా / రా
th | ฉันไม่กิน / ฉันกิน | ไปวันจันทร์ / ไป | เอ่อไป / ไป
tl | hindi ako / ako | sa lunes / sa | uhm ako / ako
tr | iyi değil / iyi | Nisan'da gel / gel | eee gel / gel
uk | я не йду / я йду | у п’ятницю / у | ем йду / йду
ur | ٹھیک نہیں / ٹھیک | جمعرات کو / کو | ہمم ٹھیک / ٹھیک
vi | không đi / đi | đi thứ hai / đi | ừm đi / đi
yue | 我唔去 / 我去 | 聽日去 / 去 | 呃去 / 去
zh | 我不去 / 我去 | 星期三去 / 去 | 嗯我去 / 我去
";

#[test]
fn a_lost_negation_date_or_filler_is_known_as_one() {
    for line in KINDS.trim().lines() {
        let mut fields = line.split(" | ");
        let options = options(fields.next().unwrap());
        for (kind, pair) in [Kind::Negation, Kind::Date, Kind::Filler].into_iter().zip(fields) {
            let (reference, hypothesis) = pair.split_once(" / ").unwrap();
            let score = misheard::score(&[reference], &[hypothesis], &options).unwrap();
            assert!(score.counts().errors() > 0, "{pair}");
            assert_eq!(score.errors_of(kind), score.counts().errors(), "{pair}");
        }
    }
}

#[test]
fn a_listed_character_inside_another_word_keeps_no_kind() {
    let errors = |reference, hypothesis, kind| {
        misheard::score(&[reference], &[hypothesis], &options("zh")).unwrap().errors_of(kind)
    };
    assert_eq!(errors("非常好", "好", Kind::Negation), 0);
    assert_eq!(errors("一起去", "去", Kind::Number), 0);
    assert_eq!(errors("35个", "三十六个", Kind::Number), 1);
}

#[test]
fn a_name_gives_the_rules_and_signature_of_its_tag() {
    for (name, tag) in [("Russian", "ru"), ("Deutsch", "de"), ("Mandarin", "zh"), ("Brazilian Portuguese", "pt")] {
        let signature = |language| misheard::score(&["a"], &["b"], &options(language)).unwrap().signature().to_owned();
        assert_eq!(signature(name), signature(tag));
    }
    assert!(misheard::score(&["a"], &["b"], &options("Elvish")).is_err());
}

const AWKWARD: &str = "([一二十百万两零〇点年]|百分之|[일이십만천점]|명|개월|สิบ|เอ็ด|ล้าน|тысяча|две|пятого|мая|целых|сотых|\
    hai|rưỡi|nửa|mét|و|عشرون|می|ها|[0-9]{1,17}|[%$.,:'_-]|\u{200D}|\\PC| | | ){0,24}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_counted_as_it_is_normalised(
        text in AWKWARD,
        language in prop::sample::select(&["zh", "ja", "ko", "th", "my", "ru", "vi", "ar", "fa"][..]),
        unit in prop::sample::select(&[Unit::Word, Unit::Char, Unit::Mixed, Unit::Dictionary][..]),
    ) {
        let options = options(language).unit(unit);
        let counts = misheard::score(&[&text], &[&text], &options).unwrap().counts();
        prop_assert_eq!(counts.errors(), 0);
        prop_assert_eq!(counts.ref_len() as usize, misheard::normalize(&text, &options).unwrap().len());
    }

    #[test]
    fn two_numbers_in_digits_are_never_spelt_alike(
        one in prop_oneof![0..3000u64, 0..10_000_000_000u64],
        step in prop::sample::select(&[1u64, 9, 10, 90, 900, 10_000][..]),
        language in prop::sample::select(&["zh", "yue", "ja", "ko", "th", "km", "my"][..]),
    ) {
        let spelt = |text: &str| misheard::normalize(text, &options(language)).unwrap().concat();
        let words = spelt(&one.to_string());
        prop_assert_eq!(&spelt(&words), &words);
        prop_assert_ne!(&spelt(&(one + step).to_string()), &words);
        prop_assert_ne!(&spelt(&(one * 10 + 10).to_string()), &words);
    }
}
