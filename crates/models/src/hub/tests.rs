//! Downloads from a hub on loopback, which fails in the ways that a real one does.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::*;

const WEIGHTS: &str = super::WEIGHTS[0];
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const TENSORS: &[u8] = b"\x02\0\0\0\0\0\0\0{}and then the values of the tensors";

/// How the storage answers one request for the weights.
#[derive(Clone, Copy, Debug)]
enum Answer {
    Whole,
    Slow,
    ErrorPage(u16),
    CutShort,
    WrongBytes,
    Stalled,
}

struct Hub {
    address: String,
    home: TempDir,
    /// The head of each request, in lower case.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Hub {
    /// When the answers run out, the weights come whole.
    fn start(answers: &[Answer]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let seen = Arc::clone(&requests);
        let mut answers = Vec::from(answers).into_iter();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let head = Vec::from_iter(lines).join("\n").to_lowercase();
                seen.lock().unwrap().push(head.clone());
                let answer = head.starts_with("get /storage").then(|| answers.next()).flatten();
                std::thread::spawn(move || serve(stream, &head, answer.unwrap_or(Answer::Whole)));
            }
        });
        Self { address, home: TempDir::new().unwrap(), requests }
    }

    fn fetch(&self, name: &str, more: &[(&str, &str)]) -> Result<Checkpoint, String> {
        let usual = [("HF_ENDPOINT", &*self.address), ("HF_HOME", self.home.path().to_str().unwrap())];
        let variable = |name: &str| more.iter().chain(&usual).find(|pair| pair.0 == name).map(|pair| pair.1.to_owned());
        fetch_with(&Settings::from_variables(&variable), name, &["whisper", "wav2vec2"], None)
            .map_err(|error| error.to_string())
    }

    fn count(&self, start: &str) -> usize {
        self.requests.lock().unwrap().iter().filter(|head| head.starts_with(start)).count()
    }

    fn folder(&self) -> PathBuf {
        self.home.path().join("hub/models--owner--model")
    }
}

fn serve(mut stream: TcpStream, head: &str, answer: Answer) -> std::io::Result<()> {
    let port = stream.local_addr()?.port();
    let path = head.split(' ').nth(1).unwrap();
    let file = path.rsplit('/').next().unwrap();
    let about = |etag: &str| format!("X-Repo-Commit: {COMMIT}\r\nETag: \"{etag}\"\r\n");
    let (status, headers, body): (u16, String, &[u8]) = match (file, answer) {
        _ if path.starts_with("/owner/old/") => (307, format!("Location: {}\r\n", path.replace("old", "model")), b""),
        _ if path.starts_with("/owner/private/") => (401, String::new(), b""),
        _ if path.starts_with("/owner/portal/") => (200, String::new(), b"<html>Sign in to the Wi-Fi</html>"),
        _ if path.contains("/nowhere/") => (404, "X-Error-Code: RevisionNotFound\r\n".into(), b""),
        (ADAPTER_CONFIG, _) if path.starts_with("/owner/adapter/") => (200, about("ad"), b"{}"),
        ("adapter_model.safetensors", _) if path.starts_with("/owner/adapter/") => (200, about("ae"), TENSORS),
        _ if path.starts_with("/owner/adapter/") => (404, String::new(), b""),
        (CONFIG, _) if path.starts_with("/owner/pretrained/") => {
            (200, about("c1"), br#"{"model_type": "wav2vec2", "architectures": ["Wav2Vec2ForPreTraining"]}"#)
        }
        (WEIGHTS, _) if path.starts_with("/owner/pickled/") => (404, String::new(), b""),
        ("pytorch_model.bin.index.json", _) => (200, about("1d"), br#"{"weight_map": {"a": "shard.bin"}}"#),
        ("shard.bin", _) => (200, about("5d"), b"PK\x03\x04 and the archive"),
        (CONFIG, _) => (200, about("c0"), br#"{"model_type": "whisper"}"#),
        (TOKENIZER, _) => (200, about("70"), b"{}"),
        (WEIGHTS, _) => {
            let linked =
                format!("X-Linked-ETag: \"{:x}\"\r\nX-Linked-Size: {}", Sha256::digest(TENSORS), TENSORS.len());
            (302, format!("{}{linked}\r\nLocation: http://localhost:{port}/storage\r\n", about("pointer")), b"")
        }
        ("storage", Answer::ErrorPage(status)) => (status, String::new(), b"<html>Try again later</html>"),
        ("storage", Answer::WrongBytes) => (200, String::new(), &[7; TENSORS.len()]),
        ("storage", _) => (200, String::new(), TENSORS),
        _ => (404, String::new(), b""),
    };
    write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n", body.len())?;
    match answer {
        _ if head.starts_with("head") => Ok(()),
        Answer::CutShort => stream.write_all(&body[..20]),
        Answer::Stalled => stream.write_all(&body[..20]).and_then(|()| stream.read(&mut [0]).map(drop)),
        Answer::Slow => {
            std::thread::sleep(Duration::from_millis(300));
            stream.write_all(body)
        }
        _ => stream.write_all(body),
    }
}

fn weights(checkpoint: &Checkpoint) -> Vec<u8> {
    fs::read(checkpoint.folder.join(WEIGHTS)).unwrap()
}

#[test]
fn a_model_is_stored_as_python_stores_it_and_then_needs_no_network() {
    let hub = Hub::start(&[]);
    assert!(hub.fetch("owner/model", &[("HF_HUB_OFFLINE", "1")]).err().unwrap().contains("HF_HUB_OFFLINE is set"));
    assert_eq!(hub.count(""), 0);
    let checkpoint = hub.fetch("owner/model", &[]).unwrap();
    assert_eq!(checkpoint.folder, hub.folder().join("snapshots").join(COMMIT));
    assert_eq!(fs::read_to_string(hub.folder().join("refs/main")).unwrap(), COMMIT);
    assert_eq!(fs::read(hub.folder().join(format!("blobs/{:x}", Sha256::digest(TENSORS)))).unwrap(), TENSORS);
    let before = hub.count("");
    for name in ["owner/model", &format!("owner/model@{COMMIT}")] {
        assert_eq!(weights(&hub.fetch(name, &[]).unwrap()), TENSORS);
    }
    assert_eq!(hub.count(""), before);
}

#[test]
fn an_adapter_its_pretrained_base_and_a_pickled_model_in_shards_are_fetched_once() {
    let hub = Hub::start(&[]);
    for (name, file) in
        [("owner/adapter", "adapter_model.safetensors"), ("owner/pretrained", WEIGHTS), ("owner/pickled", "shard.bin")]
    {
        assert!(hub.fetch(name, &[]).unwrap().has(file));
        assert!(hub.fetch(name, &[("HF_HUB_OFFLINE", "1")]).unwrap().has(file));
    }
}

#[test]
fn a_failed_download_stores_nothing_and_the_next_run_succeeds() {
    let cases = [
        (Answer::ErrorPage(503), 3, "503"),
        (Answer::ErrorPage(403), 1, "403"),
        (Answer::ErrorPage(200), 3, "28 bytes came"),
        (Answer::CutShort, 3, "cannot be fetched"),
        (Answer::WrongBytes, 3, "SHA-256"),
        (Answer::Stalled, 3, "fell silent"),
    ];
    std::thread::scope(|scope| {
        for (answer, attempts, cause) in cases {
            scope.spawn(move || {
                let hub = Hub::start(&vec![answer; attempts]);
                let seconds = if matches!(answer, Answer::Stalled) { "1" } else { "60" };
                let error = hub.fetch("owner/model", &[("HF_HUB_DOWNLOAD_TIMEOUT", seconds)]).err().unwrap();
                assert!(error.contains(WEIGHTS) && error.contains(cause), "{answer:?}: {error}");
                assert_eq!(hub.folder().join("blobs").read_dir().unwrap().count(), 2, "{answer:?}");
                assert_eq!(weights(&hub.fetch("owner/model", &[]).unwrap()), TENSORS, "{answer:?}");
            });
        }
    });
}

#[test]
fn one_error_is_tried_again() {
    assert_eq!(weights(&Hub::start(&[Answer::ErrorPage(500)]).fetch("owner/model", &[]).unwrap()), TENSORS);
}

#[test]
fn an_error_page_that_was_stored_as_the_weights_is_replaced() {
    let hub = Hub::start(&[]);
    fs::write(hub.fetch("owner/model", &[]).unwrap().folder.join(WEIGHTS), "<html>Try again later</html>").unwrap();
    assert_eq!(weights(&hub.fetch("owner/model", &[]).unwrap()), TENSORS);
}

#[test]
fn first_runs_at_the_same_time_share_one_download() {
    let hub = Hub::start(&[Answer::Slow]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(weights(&hub.fetch("owner/model", &[]).unwrap()), TENSORS));
        }
    });
    assert_eq!(hub.count("get /storage"), 1);
}

#[test]
fn the_token_goes_to_the_hub_and_not_to_the_storage() {
    let hub = Hub::start(&[]);
    fs::write(hub.home.path().join("token"), "secret\n").unwrap();
    assert_eq!(weights(&hub.fetch("owner/old", &[]).unwrap()), TENSORS);
    for head in hub.requests.lock().unwrap().iter() {
        assert_eq!(head.contains("authorization: bearer secret"), !head.starts_with("get /storage"), "{head}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let hub = Hub::start(&[]);
    for (name, cause) in [
        ("owner/private", "HF_TOKEN"),
        ("owner/portal", "not the hub's"),
        ("owner/model@nowhere", "no such revision"),
        ("owner/model@../x", "a branch, a tag or a commit"),
        ("model", "not a Hugging Face id"),
    ] {
        assert!(hub.fetch(name, &[]).is_err_and(|error| error.contains(cause)), "{name}");
    }
}
