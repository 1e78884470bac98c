//! Each kind of system, working and failing.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::mock::Mock;
use super::{BENCH, PARROT_SYSTEM, TINY, failures, references, score, set_plan, with_plan};
use crate::{command, counts, lines_of_json};

#[test]
fn misheard_serve_gives_the_words_of_the_same_model_run_locally() {
    let folder = with_plan("");
    let mut serve =
        command(folder.path(), "serve --json --port 0 --model openai/whisper-tiny --beams 1 --token sesame");
    let mut server = serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let url = &line.parse::<Value>().unwrap()["url"];
    set_plan(
        &folder,
        &format!("{TINY}[[system]]\nurl = {url}\nmodel = 'whisper-1'\nkey_env = 'KEY'\ntimestamps = true"),
    );
    let output = command(folder.path(), BENCH).arg("--json").env("KEY", "sesame").output().unwrap();
    server.kill().unwrap();
    server.wait().unwrap();

    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(failures(&summary, 0, 1).is_empty());
    assert_eq!(counts(score(&summary, 0, 0)), counts(score(&summary, 0, 1)));
    assert_eq!(score(&summary, 0, 0)["confidence"]["nce"], score(&summary, 0, 1)["confidence"]["nce"]);
    assert!(score(&summary, 0, 1)["confidence"]["words"].as_u64().unwrap() > 60);
}

#[test]
fn a_failing_server_is_retried_as_openai_says_and_its_failures_are_counted() {
    let right = |row: usize| json!({ "text": references()[row]["text"] }).to_string();
    let mock = Mock::start(move |number, _| match number {
        0 => ("429 Slow\r\nretry-after-ms: 5", String::new()),
        1 => ("500 Broken\r\nretry-after: 0", String::new()),
        2 => ("200 OK", right(0)),
        3..=5 => ("503 Away\r\nretry-after: 0", String::new()),
        6 => ("401 No", r#"{"error": {"message": "sesame-1234 is wrong"}}"#.into()),
        7 => ("200 OK", "<html>Sign in".into()),
        8 => ("429 Slow\r\nretry-after: 3600", String::new()),
        9 => ("307 Moved\r\nlocation: /elsewhere", String::new()),
        _ => ("200 OK", right(number - 9)),
    });
    let folder = with_plan(&format!("{}key_env = 'KEY'", mock.system));
    let run = || {
        let output = command(folder.path(), BENCH).arg("--json").env("KEY", "sesame-1234").output().unwrap();
        assert!(!String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).contains("sesame"));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let summary = run();
    assert_eq!(failures(&summary, 0, 0), ["error", "error", "bad_reply", "error", "error"]);
    let system = score(&summary, 0, 0);
    assert_eq!((&system["utterances"], &system["missing"], &system["hits"]), (&json!(6), &json!(5), &json!(13)));
    assert_eq!(summary["systems"][0]["blame"][0]["cause"], "failure");
    let requests = mock.requests();
    assert_eq!(requests.len(), 10);
    assert!(
        requests[0].head.starts_with("POST /v1/audio/transcriptions ")
            && requests[0].head.contains("Bearer sesame-1234")
    );
    assert!(String::from_utf8_lossy(&requests[0].body).contains("name=\"language\"\r\n\r\nen\r\n"));
    for file in ["bench.json", "heard.jsonl", "summary.json", "report.html", "transcripts/clean/mock.jsonl"] {
        assert!(!folder.read(&format!("study/{file}")).contains("sesame"), "{file}");
    }

    // Only the failures are asked for again.
    assert_eq!((score(&run(), 0, 0)["errors"].as_u64(), mock.requests().len()), (Some(0), 15));
}

#[test]
fn a_server_s_key_is_hidden_in_the_errors_of_other_systems() {
    let mock = Mock::start(|_, _| ("200 OK", r#"{"text": "hello"}"#.into()));
    let folder = with_plan(&format!("{}key_env = 'KEY'\n[[system]]\ncommand = ['sh', 'fail.sh']", mock.system));
    folder.write("fail.sh", "echo \"KEY=$KEY\" >&2; exit 1");
    let output = command(folder.path(), BENCH).env("KEY", "sesame-0123456789").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let stored = ["heard.jsonl", "summary.json", "report.html"].map(|file| folder.read(&format!("study/{file}")));
    for text in stored.iter().chain([&said]) {
        assert!(text.contains("KEY=[key]") && !text.contains("sesame"), "{text}");
    }
}

#[test]
fn a_silent_server_times_out_and_a_large_file_is_not_sent() {
    let silent = Mock::start(|_, _| ("", String::new()));
    let unasked = Mock::start(|_, _| ("200 OK", String::new()));
    let plan = format!("{}timeout = 0.5\nretries = 0\n{}name = 'b'\nmax_mib = 0.05", silent.system, unasked.system);
    let summary = with_plan(&plan).json(BENCH);
    assert_eq!([failures(&summary, 0, 0), failures(&summary, 0, 1)], [["timeout"; 6], ["too_large"; 6]]);
    assert!(unasked.requests().is_empty());
}

#[test]
fn a_command_gets_its_arguments_as_written_and_its_failures_are_counted() {
    let folder = with_plan("[[system]]\ncommand = ['sh', 'moody.sh', '$(touch ran); *', '{lang}']\ntimeout = 3");
    let script = r#"case $MISHEARD_ID in
        weather) echo "$1 $2 $(head -c 4)";;
        dose) echo 'no model' >&2; exit 3;;
        train) exec sleep 60;;
        meeting) echo '{"txet": 1}';;
        garden) printf '\377';;
    esac"#;
    folder.write("moody.sh", script);
    let summary = folder.json(BENCH);
    assert_eq!(failures(&summary, 0, 0), ["error", "timeout", "bad_reply", "bad_reply"]);
    let rows = lines_of_json(&folder.read("study/transcripts/clean/sh.jsonl"));
    assert_eq!((&rows[0]["text"], &rows[5]["text"]), (&json!("$(touch ran); * en RIFF"), &json!("")));
    assert_eq!(rows[1]["failure"]["message"], "exit status: 3: no model");
    assert_eq!(
        counts(&folder.system("score manifest.jsonl study/transcripts/clean/sh.jsonl")),
        counts(score(&summary, 0, 0))
    );
}

#[test]
fn a_recording_that_cannot_be_decoded_is_a_failure_too() {
    let folder = with_plan(&format!("{PARROT_SYSTEM}[[condition]]\nvoice = true\nvoice_snr = 10"));
    folder.write("dose.ogg", "not audio");
    let summary = folder.json(BENCH);
    assert_eq!((failures(&summary, 0, 0), &score(&summary, 0, 0)["utterances"]), (vec!["bad_audio"], &json!(6)));
}

#[test]
fn stored_outputs_stand_only_in_their_own_conditions() {
    let conditions = "[[condition]]\n[[condition]]\ntelephone = true";
    let folder = with_plan(&format!("{PARROT_SYSTEM}[[system]]\noutputs = 'vendor.csv'\n{conditions}"));
    folder.write("vendor.csv", "id;text\nweather;the weather will be gold\nstray;hello\n");
    let summary = folder.json(BENCH);
    assert_eq!(counts(score(&summary, 0, 1)), counts(&folder.system("score manifest.jsonl vendor.csv")));
    assert_eq!(failures(&summary, 0, 1), ["missing"; 5]);
    assert_eq!(summary["conditions"][1]["systems"].as_array().unwrap().len(), 1);
    assert_eq!(summary["overall"]["score"]["systems"][0]["utterances"], 6);
    assert!(
        summary["warnings"].to_string().contains("stray")
            && summary["notes"].to_string().contains("telephone is left out")
    );
}

#[test]
fn commands_come_from_a_grammar_or_from_the_system() {
    let folder = with_plan("");
    folder.write(
        "labels.jsonl",
        r#"{"id": "train", "audio": "train.ogg", "intent": "depart", "slots": {"platform": 9}}"#,
    );
    folder.write("others.jsonl", r#"{"id": "garden", "audio": "garden.ogg"}"#);
    let sentence = "the next train to Loughborough leaves from platform {1..20:platform} in fifteen minutes";
    folder.write("grammar.yaml", &format!("intents: {{depart: {{data: [{{sentences: ['{sentence}']}}]}}}}"));
    let sets = "set = 'labels.jsonl'\nnon_commands = 'others.jsonl'\n";
    let conditions = "[[condition]]\n[[condition]]\nno_speech = true";
    folder.write("plan.toml", &format!("{sets}grammar = 'grammar.yaml'\n{PARROT_SYSTEM}{conditions}"));
    let summary = folder.json(BENCH);
    let outcomes = |summary: &Value, condition: usize| {
        let outcomes = &summary["conditions"][condition]["commands"]["systems"][0]["outcomes"];
        ["correct", "wrong_slot", "false_accept", "correctly_ignored"]
            .map(|outcome| outcomes[outcome].as_u64().unwrap())
    };
    assert_eq!([outcomes(&summary, 0), outcomes(&summary, 1)], [[1, 0, 0, 1], [0, 0, 1, 1]]);
    let row = &lines_of_json(&folder.read("study/transcripts/clean/parrot.jsonl"))[0];
    assert_eq!((&row["slots"], &row["decision"]), (&json!({ "platform": 9 }), &json!("accepted")));

    let own = r#"['echo', '{"intent": "depart", "slots": {"platform": 5}}']"#;
    folder.write("plan.toml", &format!("{sets}[[system]]\ncommand = {own}"));
    assert_eq!(outcomes(&folder.json(BENCH), 0), [0, 1, 1, 0]);
    let printed = folder.printed(BENCH);
    let page = folder.read("study/report.html");
    for report in [printed, page] {
        assert!(report.contains("Commands in each"));
        assert_eq!(report.matches("What is to blame").count(), report.matches("What is to blame for commands").count());
    }
    folder.write("plan.toml", &format!("grammar = 'grammar.yaml'\n{}", folder.read("plan.toml")));
    assert_eq!(outcomes(&folder.json(BENCH), 0), [0, 1, 1, 0]);
    folder.write("own.jsonl", r#"{"id": "train", "intent": "depart", "slots": {"platform": 9}}"#);
    folder.write("plan.toml", &format!("{sets}[[system]]\noutputs = 'own.jsonl'"));
    assert_eq!(outcomes(&folder.json(BENCH), 0), [1, 0, 0, 1]);
    folder.write("plan.toml", &format!("{sets}{PARROT_SYSTEM}"));
    assert!(folder.json(BENCH)["warnings"].to_string().contains("add a `grammar`"));
}

#[test]
fn a_timeout_is_not_shared_with_a_patient_twin_and_ends_the_workers_too() {
    let twin = |name: &str, seconds| {
        format!("[[system]]\nname = '{name}'\ncommand = ['sh', 'slow.sh']\ntimeout = {seconds}\n")
    };
    let folder = with_plan(&(twin("hasty", 0.2) + &twin("patient", 60.0)));
    folder.write("manifest.jsonl", folder.read("manifest.jsonl").lines().next().unwrap());
    folder.write("slow.sh", "(sleep 2; echo done >> calls) & wait; echo '{laugh} the'");
    let summary = folder.json(BENCH);
    assert_eq!([failures(&summary, 0, 0), failures(&summary, 0, 1)], [vec!["timeout"], vec![]]);
    assert_eq!(folder.read("calls"), "done\n");
}

#[test]
fn a_command_and_its_workers_end_with_the_bench() {
    let folder = with_plan("[[system]]\ncommand = ['sh', 'slow.sh']");
    // The pipe ends only once every process that holds it has gone.
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    folder.write("slow.sh", "exec > pipe; (echo begun; sleep 60; echo outlived) & wait");
    let mut bench = command(folder.path(), BENCH).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(std::fs::File::open(folder.path().join("pipe")).unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "begun");
    bench.kill().unwrap();
    bench.wait().unwrap();
    assert!(lines.next().is_none());
}

#[test]
fn what_a_finished_command_left_running_is_spared() {
    let folder = with_plan("[[system]]\ncommand = ['sh', 'client.sh']\ntimeout = 20");
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    folder.write("manifest.jsonl", &Vec::from_iter(folder.read("manifest.jsonl").lines().take(2)).join("\n"));
    folder.write("client.sh", "if [ $MISHEARD_ID = weather ]; then echo served > pipe & else cat pipe; fi");
    folder.json(BENCH);
    assert_eq!(lines_of_json(&folder.read("study/transcripts/clean/sh.jsonl"))[1]["text"], "served");
}

#[test]
fn a_speaker_survives_correct_score_and_bench() {
    let folder = with_plan("");
    let segment =
        |speaker, text, start: f64| json!({ "start": start, "end": start + 2.0, "text": text, "speaker": speaker });
    let segments = [segment("doctor", "Take a pixaban.", 0.0), segment("patient", "I will.", 2.0)];
    let row = json!({ "id": "dose", "text": "Take a pixaban. I will.", "segments": segments });
    folder.write("row.jsonl", &format!("{row}\n"));
    folder.write(
        "dose.vtt",
        "WEBVTT\n\n00:00.000 --> 00:02.000\n<v doctor>Take a pixaban.\n\n00:02.000 --> 00:04.000\n<v patient>I will.\n",
    );
    folder.write("terms.txt", "apixaban\n");
    // The reference has the speakers in the other order, so only a hypothesis that has its own is right.
    folder.write("turns.stm", "dose 1 B 0 2 I will\ndose 1 A 2 4 take apixaban\n");
    let errors = |file: &str| folder.system(&format!("score turns.stm {file} --speakers cp"))["errors"].clone();
    for input in ["row.jsonl", "dose.vtt"] {
        folder.printed(&format!("correct {input} --terms terms.txt -o corrected.jsonl"));
        assert_eq!(errors("corrected.jsonl"), 0, "{input}");
    }

    folder.write("manifest.jsonl", r#"{"id": "dose", "audio": "dose.ogg", "text": "Take apixaban. I will."}"#);
    let system = |name: &str, kind: &str| format!("[[system]]\nname = '{name}'\n{kind}\ncorrect = 'terms'\n");
    let systems = system("command", "command = ['cat', 'row.jsonl']") + &system("stored", "outputs = 'row.jsonl'");
    set_plan(&folder, &format!("terms = 'terms.txt'\n{systems}"));
    for flags in ["", "--score-only"] {
        folder.printed(&format!("{BENCH} {flags}"));
        for name in ["command", "stored"] {
            assert_eq!(errors(&format!("study/transcripts/clean/{name}.jsonl")), 0, "{name} {flags}");
        }
    }
}

#[test]
fn a_refusal_that_comes_before_the_upload_is_read_is_reported() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let folder =
        with_plan(&format!("[[system]]\nurl = 'http://{}/v1'\nmodel = 'mock'", listener.local_addr().unwrap()));
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).count();
            let _ = stream.write_all(b"HTTP/1.1 413 Too Large\r\ncontent-length: 3\r\n\r\nbig");
        }
    });
    // More than the sockets' buffers hold.
    std::fs::write(folder.path().join("long.wav"), misheard_audio::to_wav(&vec![0.0; 6_000_000])).unwrap();
    folder.write("manifest.jsonl", r#"{"audio": "long.wav", "text": "a"}"#);
    assert_eq!(failures(&folder.json(BENCH), 0, 0), ["too_large"]);
}
