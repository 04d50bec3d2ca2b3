//! 64 clients validate, preview and save over loopback for 30 s, against a SQLite file.
//!
//! Pairs of clients share a user and a prompt, and save with `If-Match`, so they race. Every
//! answered save must be in the history afterwards, and nothing else.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use axum::extract::Request;
use prompt_studio::{Caller, Privilege};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use typed_prompt::{DynamicPrompt, Overridable, Overrides};
use typed_prompt_store::Store;

const CLIENTS: usize = 64;
const DURATION: Duration = Duration::from_secs(30);

struct Client {
    stream: BufReader<TcpStream>,
    user: String,
    /// The kind, status and latency of each request.
    calls: Vec<(&'static str, u16, Duration)>,
    /// The revision and text of each answered save.
    saves: Vec<(u64, String)>,
}

impl Client {
    async fn call(&mut self, kind: &'static str, line: &str, tag: u64, body: &str) -> (u16, Value) {
        let (user, length, start) = (&self.user, body.len(), Instant::now());
        let request = format!(
            "{line} HTTP/1.1\r\nhost: localhost\r\nx-user: {user}\r\nif-match: \"{tag}\"\r\n\
             content-type: application/json\r\ncontent-length: {length}\r\n\r\n{body}"
        );
        self.stream.write_all(request.as_bytes()).await.unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.stream.read_line(&mut head).await.unwrap(), 0, "the server hung up");
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.stream.read_exact(&mut body).await.unwrap();
        let status = head[9..12].parse().unwrap();
        self.calls.push((kind, status, start.elapsed()));
        (status, serde_json::from_slice(&body).unwrap())
    }
}

async fn drive(address: SocketAddr, number: usize, prompt: DynamicPrompt, end: Instant) -> Client {
    let stream = BufReader::new(TcpStream::connect(address).await.unwrap());
    let user = format!("user-{}", number / 2);
    let mut client = Client { stream, user, calls: Vec::new(), saves: Vec::new() };
    let path = format!("/api/v1/prompts/{}", prompt.name());
    let (mut revision, mut round) = (0, 0);
    while Instant::now() < end {
        round += 1;
        let text = format!("Edit {round} of client {number}.\n{}", prompt.default_body());
        let body = json!({ "prompt": text }).to_string();
        for kind in ["validate", "preview"] {
            client.call(kind, &format!("POST {path}/{kind}"), revision, &body).await;
        }
        let (status, mut detail) =
            client.call("save", &format!("PUT {path}"), revision, &body).await;
        if status == 200 {
            assert_eq!(
                detail["revision"],
                revision + 1,
                "a save replaced one that it had not seen"
            );
            client.saves.push((revision + 1, text));
        } else {
            detail = client.call("read", &format!("GET {path}"), revision, "").await.1;
        }
        revision = detail["revision"].as_u64().unwrap_or(0);
    }
    client
}

async fn identify(mut request: Request) -> Request {
    let caller = Caller::new(request.headers()["x-user"].to_str().unwrap(), [Privilege::Admin]);
    request.extensions_mut().insert(caller);
    request
}

#[tokio::main]
async fn main() {
    // `cargo test --all-targets` runs benchmarks too, without this argument.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let url = format!("sqlite:{}", folder.path().join("load.db").display());
    let (store, catalog) = (Store::open(&url).await.unwrap(), agent_prompts::catalog());
    let prompts = Vec::from_iter(catalog.iter().filter(|p| p.overridable() == Overridable::User));
    let prompt_of = |client: usize| prompts[client / 2 % prompts.len()];
    let overrides = Overrides::builder(catalog.clone()).build().unwrap();
    let app = prompt_studio::router(overrides, store.clone());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(
        axum::serve(listener, app.layer(axum::middleware::map_request(identify))).into_future(),
    );

    let start = Instant::now();
    let spawn = |n| tokio::spawn(drive(address, n, prompt_of(n).clone(), start + DURATION));
    let mut clients = Vec::new();
    for client in Vec::from_iter((0..CLIENTS).map(spawn)) {
        clients.push(client.await.unwrap());
    }
    let seconds = start.elapsed().as_secs_f64();

    let (mut statuses, mut latencies) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, Vec<_>>::new());
    for &(kind, status, latency) in clients.iter().flat_map(|client| &client.calls) {
        *statuses.entry(status).or_default() += 1;
        [kind, "all"].into_iter().for_each(|kind| latencies.entry(kind).or_default().push(latency));
    }
    for (kind, mut times) in latencies {
        times.sort_unstable();
        let (count, at) = (times.len(), |percent: usize| times[times.len() * percent / 100]);
        let rate = count as f64 / seconds;
        println!(
            "{kind:9}{count:7} requests {rate:6.0}/s  median {:.1?}  p99 {:.1?}",
            at(50),
            at(99)
        );
    }
    println!("statuses: {statuses:?}");
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("peak memory, clients included: {}", peak.map_or("known only on Linux", str::trim));
    assert!(statuses.keys().all(|status| [200, 412].contains(status)));

    for (pair, number) in clients.chunks(2).zip((0..).step_by(2)) {
        let mut answered = Vec::from_iter(pair.iter().flat_map(|client| client.saves.clone()));
        answered.sort_unstable();
        let history = store.history(&pair[0].user, prompt_of(number).name(), None, 1 << 30).await;
        let stored = history.unwrap().into_iter().rev();
        let stored =
            stored.map(|revision| (revision.number(), revision.body().unwrap().to_owned()));
        assert!(stored.eq(answered), "the history of {} is not its saves", pair[0].user);
    }
    let saves: usize = clients.iter().map(|client| client.saves.len()).sum();
    println!("{saves} saves, none lost");
}
