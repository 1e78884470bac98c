//! A server on loopback that answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: Vec<u8>,
}

impl Request {
    pub fn audio(&self) -> misheard_audio::AudioFacts {
        let start = self.body.windows(4).position(|bytes| bytes == b"RIFF").unwrap();
        let mut audio = misheard_audio::Audio::from_bytes("upload", self.body[start..].to_vec()).unwrap();
        audio.read_all().unwrap();
        audio.facts()
    }
}

pub struct Mock {
    /// The start of a `[[system]]` that asks it.
    pub system: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// `answer` gets each request with its number, and gives a status line with any headers, and a body.
    /// An empty status leaves the request waiting.
    pub fn start(answer: impl Fn(usize, &Request) -> (&'static str, String) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let system = format!("[[system]]\nurl = 'http://{}/v1'\nmodel = 'mock'\n", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&requests);
        std::thread::spawn(move || {
            let mut waiting = Vec::new();
            for (number, stream) in listener.incoming().enumerate() {
                let mut stream = BufReader::new(stream.unwrap());
                let mut head = String::new();
                while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).unwrap() > 0 {}
                let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
                let mut request = Request { body: vec![0; length.parse().unwrap()], head };
                stream.read_exact(&mut request.body).unwrap();
                let (status, body) = answer(number, &request);
                seen.lock().unwrap().push(request);
                if status.is_empty() {
                    waiting.push(stream);
                } else {
                    write!(stream.get_mut(), "HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{body}", body.len())
                        .unwrap();
                }
            }
        });
        Self { system, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}
