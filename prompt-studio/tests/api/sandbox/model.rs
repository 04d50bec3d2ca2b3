//! A loopback server that speaks OpenAI's wire format byte by byte, from a script. The tests of the
//! command use it too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// One response.
#[derive(Clone)]
pub struct Answer {
    head: String,
    pieces: Vec<Vec<u8>>,
    ending: Ending,
}

#[derive(Clone, Copy)]
pub enum Ending {
    Whole,
    /// Closes the connection within the body.
    Broken,
    /// Sends nothing more until the client hangs up.
    Stall,
    /// Sends the last piece again and again.
    Repeat(Duration),
}

pub fn chunk(delta: Value, finish_reason: Option<&str>) -> String {
    let choice = json!({"index": 0, "delta": delta, "finish_reason": finish_reason});
    let chunk = json!({
        "id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "small",
        "choices": [choice],
    });
    format!("data: {chunk}\n\n")
}

pub fn text(content: &str) -> String {
    chunk(json!({ "content": content }), None)
}

pub fn finish(reason: &str) -> String {
    let usage = json!({"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18});
    let usage = json!({"object": "chat.completion.chunk", "choices": [], "usage": usage});
    format!("{}data: {usage}\n\ndata: [DONE]\n\n", chunk(json!({}), Some(reason)))
}

impl Answer {
    /// `headers` each end in CRLF.
    pub fn plain(status: u16, headers: &str, body: impl ToString) -> Self {
        let head = format!("HTTP/1.1 {status} Status\r\n{headers}transfer-encoding: chunked\r\n");
        let head = head + "connection: close\r\n\r\n";
        Self { head, pieces: vec![body.to_string().into()], ending: Ending::Whole }
    }

    pub fn error(status: u16, headers: &str, message: &str) -> Self {
        let body = json!({"error": {"message": message, "type": "error", "code": null}});
        Self::plain(status, &format!("content-type: application/json\r\n{headers}"), body)
    }

    /// Each piece is a packet of its own.
    pub fn stream(pieces: impl IntoIterator<Item = impl Into<Vec<u8>>>, ending: Ending) -> Self {
        let pieces = pieces.into_iter().map(Into::into).collect();
        Self { pieces, ending, ..Self::plain(200, "content-type: text/event-stream\r\n", "") }
    }

    /// A whole reply, three characters to a chunk, which splits every marker.
    pub fn saying(reply: &str) -> Self {
        let chars = Vec::from_iter(reply.chars());
        let chunks = chars.chunks(3).map(|part| text(&String::from_iter(part)));
        Self::stream(chunks.chain([finish("stop")]), Ending::Whole)
    }

    /// Not even a status line.
    pub fn silence() -> Self {
        Self { head: String::new(), pieces: Vec::new(), ending: Ending::Stall }
    }

    fn send(&self, stream: &mut TcpStream) -> std::io::Result<()> {
        stream.set_nodelay(true)?;
        stream.write_all(self.head.as_bytes())?;
        let mut write = |piece: &[u8]| {
            stream
                .write_all(&[format!("{:x}\r\n", piece.len()).as_bytes(), piece, b"\r\n"].concat())
        };
        self.pieces.iter().filter(|piece| !piece.is_empty()).try_for_each(|piece| write(piece))?;
        match self.ending {
            Ending::Whole => write(b""),
            Ending::Broken => Ok(()),
            Ending::Stall => stream.read_exact(&mut [0]),
            Ending::Repeat(pause) => loop {
                thread::sleep(pause);
                write(self.pieces.last().unwrap())?;
            },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    /// The request line and the headers.
    pub head: String,
    pub text: String,
    pub json: Value,
}

pub struct Model {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
    hang_ups: Arc<AtomicUsize>,
}

impl Model {
    /// The last answer is repeated.
    pub fn start(answers: impl IntoIterator<Item = Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let model = Self { url, requests: Arc::default(), hang_ups: Arc::default() };
        let (requests, hang_ups) = (Arc::clone(&model.requests), Arc::clone(&model.hang_ups));
        let answers = Vec::from_iter(answers);
        thread::spawn(move || {
            for (turn, mut stream) in listener.incoming().flatten().enumerate() {
                let answer = answers[turn.min(answers.len() - 1)].clone();
                let (requests, hang_ups) = (Arc::clone(&requests), Arc::clone(&hang_ups));
                thread::spawn(move || {
                    let request = receive(&stream);
                    requests.lock().unwrap().push(request);
                    if answer.send(&mut stream).is_err() {
                        hang_ups.fetch_add(1, Ordering::SeqCst);
                    }
                });
            }
        });
        model
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// How many clients left before their answer's end.
    pub fn hang_ups(&self) -> usize {
        self.hang_ups.load(Ordering::SeqCst)
    }
}

fn receive(stream: &TcpStream) -> Request {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap_or(0) > 0 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut text = String::new();
    let _ = reader.take(length.unwrap_or(0)).read_to_string(&mut text);
    Request { head, json: serde_json::from_str(&text).unwrap_or_default(), text }
}
