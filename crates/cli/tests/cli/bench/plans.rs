//! The keys of a plan, and mistakes in them.

use super::{BENCH, PARROT_SYSTEM, TINY, set_plan, with_plan};

#[test]
fn a_mistake_is_reported_with_its_line_before_any_work() {
    let folder = with_plan("");
    let before = [
        ("ref_column = 'said'", "no column \"said\""),
        ("speaker_column = 'who'", "no column \"who\""),
        ("normalise = 'basic'", "no key `normalise`"),
        ("normalize = 'fancy'", "one of none, basic"),
        ("terms = 'absent.txt'", "absent.txt"),
        ("terms = '${NO_SUCH_VARIABLE}/a.txt'", "NO_SUCH_VARIABLE is not set"),
        ("by = 'accent'", "no column \"accent\""),
        ("Lang = 'de'", "given twice"),
        ("hide_below = nan", "`hide_below` cannot be nan"),
        ("terms = 5", "`terms` must be text"),
        ("condition = 5", "under the heading [[condition]]"),
        ("seed = -1", "whole number"),
        ("seed = ", "quoted"),
        ("dialect = 'xx'", "only built-in dialect"),
        ("non_commands = 'manifest.jsonl'", "is in"),
    ];
    let after = [
        ("[[condition]]\nnosie = 'pink'", 7, "no key `nosie`"),
        ("[[condition]]\nnoise = 'pink'", 7, "needs `snr`"),
        ("[[condition]]\nnoise = 'pink'\nsnr = 'loud'", 8, "decibels from -30 to 90"),
        ("[[condition]]\nnoise = 'pnik'\nsnr = 5", 6, "pnik"),
        ("[[condition]]\n[[condition]]", 7, "another condition is named like \"clean\""),
        ("[[condition]]\necho = nan", 7, "seconds from"),
        ("[[system]]\nname = 'x'", 6, "needs one of"),
        ("[[system]]\ncommand = 'echo hello'", 7, "not run by a shell"),
        ("[[system]]\nworker = 'python3 mine.py'", 7, "not run by a shell"),
        ("[[system]]\nworker = ['sh', '{audio}']", 7, "starts once"),
        ("[[system]]\nworker = ['sh']\ncommand = ['sh']", 6, "needs one of"),
        ("[[system]]\nworker = ['sh']\nconcurrency = 0", 8, "from 1 to 256"),
        ("[[system]]\ntransformers = 'a/b'\nbatch = 1.5", 8, "from 1 to 1024"),
        ("[[system]]\ntransformers = 'a/b'\npython = 'absent'", 6, "no program"),
        ("[[system]]\nmodel = 'a/b'\nconcurrency = 2", 8, "takes no requests"),
        ("[[system]]\nfunction = 'mine'", 6, "only under misheard.bench"),
        ("[[system]]\ncommand = ['./absent']", 6, "no program"),
        ("[[system]]\nmodel = 'a/b'\nbeams = 99", 8, "`beams` cannot be 99"),
        ("[[system]]\nmodel = 'no-such-folder'", 7, "no such folder"),
        ("[[system]]\nmodel = 'a/b'\ncorrect = 'terms'", 6, "needs terms"),
        ("[[system]]\nurl = 'http://127.0.0.1'\nmodel = 'm'\nkey_env = 'NO_SUCH_VARIABLE'", 6, "is not set"),
        ("[[system]]\nurl = 'http://127.0.0.1'\nmodel = 'm'\napi_key = 'hush'", 9, "must hold no key"),
        ("[[system]]\nurl = 'http://me:hush@127.0.0.1'\nmodel = 'm'", 7, "must hold no key"),
        ("[[system]]\noutputs = { noisy = 'terms.txt' }", 7, "no condition is named"),
        ("[[system]]\ncommand = ['true']\nname = 5", 8, "`name` must be text"),
        ("[[system]]\ncommand = ['true']\nretries = 1", 8, "a command has no key `retries`; its keys are name, "),
        ("[[system]]\ncommand = 'send --key hush'", 7, "`command` must be a list"),
        ("[[system]]\noutputs = 'terms.txt'\nhyp_format = 'doc'", 8, "must be one of"),
        ("[[system]]\nmodel = 'a/b'\nvad_threshold = 2", 8, "from 0 to 1"),
        ("[[condition]]\nnoise = true\nsnr = 5", 7, "\"white\""),
        ("[[condition]]\nvoice_snr = 5", 7, "needs `voice`"),
        ("[latency]\nconditions = []", 7, "at least one name"),
        ("[sweep]", 6, "needs a local model"),
        ("[latency]\nsystems = ['parrot']", 7, "not among the systems"),
        ("terms = 'terms.txt'", 6, "above the first table"),
    ];
    let before = before.map(|(line, cause)| (format!("{line}\n{PARROT_SYSTEM}"), 3, cause));
    for (plan, line, cause) in
        after.map(|(rest, line, cause)| (format!("{PARROT_SYSTEM}{rest}"), line, cause)).iter().chain(&before)
    {
        set_plan(&folder, plan);
        let message = folder.refusal(BENCH);
        assert!(message.contains(&format!("plan.toml, line {line}: ")) && message.contains(cause), "{plan}\n{message}");
        assert!(
            !message.contains("hush") && !folder.path().join("study").exists() && !folder.path().join("calls").exists()
        );
    }
}

#[test]
fn absent_audio_and_a_folder_in_use_are_refused() {
    let folder = with_plan(TINY);
    assert!(folder.refusal("bench plan.toml --out .").contains("holds other files"));
    assert!(folder.refusal(&format!("{BENCH} --score-only")).contains("no bench here"));
    std::fs::remove_file(folder.path().join("train.ogg")).unwrap();
    assert!(folder.refusal(BENCH).contains("manifest.jsonl, line 3: "));
}

#[test]
fn a_plan_as_windows_saves_it_and_with_odd_names_runs() {
    let folder = with_plan("");
    let plan = "Set = 'manifest.jsonl'\nby = 'speaker'\n[[Systems]]\nName = '../<b>x'\ncommand = ['sh', 'parrot.sh']\n\
        [[conditions]]\nname = '..'\n[[conditions]]\nvoice = true\nvoice-snr = [10, -5]";
    folder.write("plan.toml", &format!("\u{feff}{}", plan.replace('\n', "\r\n")));
    let summary = folder.json(BENCH);
    assert_eq!([0, 1, 2].map(|at| &summary["conditions"][at]["name"]), ["..", "voice-10dB", "voice-minus5dB"]);
    assert_eq!(summary["overall"]["score"]["systems"][0]["slices"]["speaker"].as_array().unwrap().len(), 3);
    assert!(folder.path().join("study/transcripts/_../_..__b_x.jsonl").exists());
    assert!(!folder.read("study/report.html").contains("<b>x"));
}

#[test]
fn ids_come_from_the_named_column_as_in_transcribe_and_score() {
    let folder = with_plan("id_column = 'take'\n[[system]]\ncommand = ['printenv', 'MISHEARD_ID']");
    folder.write("manifest.jsonl", r#"{"take": "first", "audio": "dose.ogg", "text": "first"}"#);
    assert_eq!(crate::counts(super::score(&folder.json(BENCH), 0, 0)), [1, 0, 0, 0]);
    folder.printed("transcribe manifest.jsonl --id-column take --model openai/whisper-tiny -o heard.jsonl");
    assert_eq!(folder.system("score manifest.jsonl heard.jsonl --id-column take")["missing"], 0);
    folder.write("plan.toml", &folder.read("plan.toml").replace("take", "tape"));
    let refusal = folder.refusal(BENCH);
    assert!(refusal.contains("plan.toml, line 3") && refusal.contains("no column \"tape\""), "{refusal}");
}
