//! The names that the server answers to. Any site can point its own name at this machine, and a
//! browser would then count the studio as part of that site.

use std::net::IpAddr;

use axum::Json;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

pub struct Hosts {
    listening_on: IpAddr,
    names: Vec<String>,
}

impl Hosts {
    pub fn new<'n>(listening_on: IpAddr, names: impl Iterator<Item = &'n String>) -> Self {
        let names = names.map(|name| without_port(name)).chain(["localhost"]);
        Self { listening_on, names: names.map(str::to_owned).collect() }
    }

    /// Any port will do: a tunnel or a container may map it.
    pub fn allows(&self, request: &Request) -> bool {
        let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
        let Some(host) = host.map(without_port) else { return false };
        let is_own = |address: IpAddr| {
            address.is_loopback()
                || address == self.listening_on
                || self.listening_on.is_unspecified()
        };
        host.parse().is_ok_and(is_own)
            || self.names.iter().any(|name| name.eq_ignore_ascii_case(host))
    }
}

fn without_port(host: &str) -> &str {
    let name = match host.rsplit_once(':') {
        // A bare IPv6 address has colons of its own.
        _ if host.parse::<IpAddr>().is_ok() => host,
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name)
}

pub fn refusal() -> Response {
    let message = "the studio does not answer to this `Host`; use the address that it printed, or \
                   start it with `--allow-host NAME`";
    let error = json!({"code": "forbidden", "message": message, "diagnostics": [], "mistakes": []});
    (StatusCode::FORBIDDEN, Json(json!({ "error": error }))).into_response()
}
