//! `serve`, on a free port of the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, utf16};

const ADMIN: &str = "admin-token-0123456789";
const READER: &str = "reader-token-0123456789";
const EDIT: &str = r#"{"prompt": "Mine: <<.Name>>"}"#;

pub struct Server {
    pub child: Child,
    address: String,
    /// From the printed link; empty if it has none.
    token: String,
}

impl Server {
    pub fn start(sandbox: &Sandbox, args: &str) -> Self {
        Self::of(&mut sandbox.command(format!("serve --port 0 {args}").trim()))
    }

    pub fn of(command: &mut Command) -> Self {
        let child = command.spawn().unwrap();
        let mut server = Self { child, address: String::new(), token: String::new() };
        let mut line = String::new();
        BufReader::new(server.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let Some((_, link)) = line.trim().split_once("http://") else { panic!("{}", server.log()) };
        let (address, fragment) = link.split_once('/').unwrap();
        (server.address, server.token) = (address.to_owned(), fragment.replace("#token=", ""));
        server
    }

    fn send(&self, route: &str, headers: &str, body: &str) -> (u16, String) {
        answer(request(&self.address, route, headers, body)).unwrap()
    }

    pub fn client(&self) -> Client {
        let headers = format!("host: localhost\r\nauthorization: Bearer {}", self.token);
        Client { address: self.address.clone(), headers }
    }

    fn identity(&self, method: &str, token: &str, body: &str) -> (u16, String) {
        let headers = format!("host: {}\r\nauthorization: Bearer {token}", self.address);
        self.send(&format!("{method} /api/v1/prompts/identity"), &headers, body)
    }

    /// Ends the server, and returns its standard error.
    pub fn log(mut self) -> String {
        let (mut log, _) = (String::new(), self.child.kill());
        self.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        log
    }
}

/// Signed in with the printed token.
pub struct Client {
    address: String,
    headers: String,
}

impl Client {
    /// `route` is a method and a path under `/api/v1`.
    pub fn open(&self, route: &str, body: &Value) -> Option<TcpStream> {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        request(&self.address, &route.replace(" /", " /api/v1/"), &self.headers, &body)
    }

    /// `None` if the server went away.
    pub fn call(&self, route: &str, body: &Value) -> Option<(u16, String)> {
        answer(self.open(route, body))
    }
}

fn request(address: &str, route: &str, headers: &str, body: &str) -> Option<TcpStream> {
    let mut stream = TcpStream::connect(address).ok()?;
    let request = format!(
        "{route} HTTP/1.1\r\n{headers}\r\nconnection: close\r\n\
         content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).ok().map(|()| stream)
}

fn answer(stream: Option<TcpStream>) -> Option<(u16, String)> {
    let mut response = String::new();
    stream?.read_to_string(&mut response).ok()?;
    Some((response.get(9..12)?.parse().ok()?, response))
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn the_printed_link_signs_in_and_saves_outlast_a_restart() {
    let (sandbox, args) = (Sandbox::new(), "--data-dir 100%#é@/data");
    let first = Server::start(&sandbox, args);
    assert!(first.address.starts_with("127.0.0.1:"));
    assert_eq!(first.identity("PUT", "", EDIT).0, 401);
    assert_eq!(first.identity("PUT", &first.token, EDIT).0, 200);
    let token = first.token.clone();
    let log = first.log();
    assert!(log.contains("saved a prompt override") && !log.contains(&token), "{log}");
    assert!(sandbox.path("100%#é@/data/prompts.db").exists());

    let second = Server::start(&sandbox, args);
    assert_eq!(second.identity("GET", &token, "").0, 401);
    assert!(second.identity("GET", &second.token, "").1.contains("Mine: "));
}

#[test]
fn users_have_their_own_privileges_and_no_token_is_logged() {
    let sandbox = Sandbox::new();
    let users = json!([
        {"id": "first", "token": ADMIN, "privileges": ["settings.prompts.admin"]},
        {"id": 2, "token": READER, "privileges": ["settings.prompts.view"]},
    ]);
    let text = format!("{users:#}").replace('\n', "\r\n");
    for file in [utf16(&text), format!("\u{feff}{text}").into_bytes()] {
        let server = Server::start(sandbox.write("users.json", file), "--users users.json");
        assert_eq!(server.token, "");
        assert_eq!(server.identity("PUT", ADMIN, EDIT).0, 200);
        assert_eq!(server.identity("PUT", READER, EDIT).0, 403);
        assert!(server.identity("GET", READER, "").1.contains(r#""status":"default""#));
        for wrong in [&ADMIN[1..], &ADMIN[..ADMIN.len() - 1], &format!("{ADMIN}0")] {
            assert_eq!(server.identity("GET", wrong, "").0, 401);
        }
        let log = server.log();
        assert!(log.contains("first") && !log.contains("-token-"), "{log}");
    }
}

#[test]
fn a_bad_users_file_is_explained_and_never_quoted() {
    let sandbox = Sandbox::new();
    let good = json!({"id": "a", "token": ADMIN, "privileges": []});
    for (file, fault) in [
        (format!("[{good},]"), "line 1 column"),
        (format!("```json\n[{good}]\n```"), "expected value at line 1 column 1"),
        (format!("// staff\n[{good}]"), "expected value at line 1 column 1"),
        (String::new(), "EOF while parsing"),
        (json!({ ADMIN: "a" }).to_string(), "not a list"),
        (json!([ADMIN]).to_string(), "user 1: it is not an object"),
        (json!([{ ADMIN: "a" }]).to_string(), "a key other than"),
        (json!([{"token": ADMIN, "privileges": []}]).to_string(), "`id` is missing"),
        (json!([{"id": "a", "token": "", "privileges": []}]).to_string(), "`token` is missing"),
        (json!([{"id": "a", "token": "t", "privileges": [ADMIN]}]).to_string(), "`privileges`"),
        (json!([good, good]).to_string(), "user 2: `token` is also that of user 1"),
    ] {
        let run = sandbox.write("users.json", file).run("serve --port 0 --users users.json");
        assert!(!run.stops(2, fault).err.contains(ADMIN));
    }
}

#[test]
fn other_host_names_and_origins_cannot_drive_it() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--demo --allow-host studio.test");
    let status = |route: &str, headers: &str| {
        server.send(route, &format!("{headers}\r\nauthorization: Bearer {}", server.token), "").0
    };
    for route in ["GET /", "GET /api/v1/prompts/"] {
        for host in ["localhost", "localhost:1", "[::1]:1", "STUDIO.test", &server.address] {
            assert_eq!(status(route, &format!("host: {host}")), 200, "{host}");
        }
        for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test:80", ""] {
            assert_eq!(status(route, &format!("host: {host}")), 403, "{host}");
        }
    }
    let rebound = "host: other.test\r\norigin: http://other.test\r\nsec-fetch-site: same-origin";
    for headers in [rebound, "host: localhost\r\norigin: http://other.test"] {
        assert_eq!(status("POST /api/v1/graphql", headers), 403);
    }
}

#[test]
fn the_override_folder_is_checked_and_then_followed() {
    let sandbox = Sandbox::new();
    sandbox.run("serve --port 0 --overrides ops").stops(2, "ops is not a folder");
    sandbox
        .write("ops/identity.tmpl", "<<.Nmae>>")
        .run("serve --port 0 --overrides ops")
        .stops(1, "Nmae");
    let server =
        Server::start(sandbox.write("ops/identity.tmpl", "Early <<.Name>>"), "--overrides ops");
    let shows = |text| server.identity("GET", &server.token, "").1.contains(text);
    assert!(shows("Early "));
    sandbox.write("ops/identity.tmpl", "Later <<.Name>>");
    let mut tries = std::iter::repeat_with(|| sleep(Duration::from_millis(50))).take(1200);
    assert!(tries.any(|()| shows("Later ")));

    let port = server.address.rsplit(':').next().unwrap();
    sandbox.run(&format!("serve --port {port}")).stops(2, "cannot listen on 127.0.0.1");
}

#[cfg(unix)]
#[test]
fn a_request_under_way_is_answered_before_it_stops() {
    let sandbox = Sandbox::new();
    let mut server = Server::start(&sandbox, "");
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let head = format!(
        "PUT /api/v1/prompts/identity HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {}\r\n\
         expect: 100-continue\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n",
        server.token,
        EDIT.len()
    );
    stream.write_all(head.as_bytes()).unwrap();
    // The interim response shows that the handler is waiting for the body.
    stream.read_exact(&mut [0; 12]).unwrap();
    let signal = format!("kill -TERM {}", server.child.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    stream.write_all(EDIT.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    assert!(response.contains("200 OK"), "{response}");
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

#[test]
fn an_unknown_parameter_of_the_database_is_logged_without_its_value() {
    // It hangs up on everyone.
    let database = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://app@{}/app", database.local_addr().unwrap());
    std::thread::spawn(move || database.incoming().for_each(drop));
    let query = "sslpassword=s3cret&options[search_path]=app&sslmode=disable";
    let run = Sandbox::new().run(&format!("serve --port 0 --database {url}?{query}"));
    let log = run.stops(2, "sslpassword").err;
    assert!(!log.contains("s3cret") && log.matches("unknown parameter").count() == 1, "{log}");
}
