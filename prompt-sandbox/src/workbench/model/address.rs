//! Where requests go, and how they sign in: the operator's URL and key, and nothing else.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};

use super::secrets::Secrets;

pub struct Address {
    /// With any user and password, which reqwest moves to a `Basic` header.
    base: Url,
    pub headers: HeaderMap,
}

impl Address {
    pub fn new(url: &str, key: Option<&str>) -> Result<(Self, Secrets), String> {
        let refuse = |fault: &str| {
            format!("the model endpoint's URL {fault}; a good one is `http://127.0.0.1:11434/v1`")
        };
        let base = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.ok_or_else(|| refuse("is not an http or https URL"))?;
        // Unescaped in a password, these would turn the user into the host.
        if base.fragment().is_some()
            || [base.path(), base.query().unwrap_or_default()].concat().contains('@')
        {
            return Err(refuse(
                "has a `#`, or an `@` after its host; in a password, write `/`, `?` and `#` as \
                 `%2F`, `%3F` and `%23`, and elsewhere `@` as `%40`",
            ));
        }
        if base.path().trim_end_matches('/').ends_with("/chat/completions") {
            return Err(refuse("must stop before `/chat/completions`"));
        }

        // A key that was read from a file often ends in a line break.
        let key = key.unwrap_or_default().trim();
        let mut headers = HeaderMap::new();
        if !key.is_empty() {
            if !base.username().is_empty() || base.password().is_some() {
                let fault = "the model endpoint has both a key and a user in its URL";
                return Err(format!("{fault}; only one can be sent, so remove the other"));
            }
            let header = HeaderValue::from_str(&format!("Bearer {key}")).ok();
            let mut header = header.filter(|_| key.bytes().all(|b| b.is_ascii_graphic())).ok_or(
                "the model endpoint's key has a space or a character that is not ASCII; copy the \
                 key alone, without `Bearer` or quotes",
            )?;
            header.set_sensitive(true);
            headers.insert(AUTHORIZATION, header);
        }

        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        // A user without a password is a token.
        let password = base.password().unwrap_or(base.username());
        let mut secrets = vec![key.to_owned(), password.to_owned(), decoded(password)];
        if !password.is_empty() {
            let pair = [decoded(base.username()), decoded(base.password().unwrap_or_default())];
            secrets.push(base64::Engine::encode(&base64::prelude::BASE64_STANDARD, pair.join(":")));
        }
        // Some endpoints take their key in the query, beside harmless values such as a version.
        let pairs =
            base.query().unwrap_or_default().split('&').filter_map(|one| one.split_once('='));
        for (_, value) in pairs.filter(|(name, _)| names_a_secret(name)) {
            secrets.extend([value.to_owned(), decoded(value)]);
        }
        Ok((Self { base, headers }, Secrets::new(secrets)))
    }

    pub fn is_https(&self) -> bool {
        self.base.scheme() == "https"
    }

    /// Whether the host is this machine, which a proxy would take for its own.
    pub fn is_local(&self) -> bool {
        let host = self.base.host_str().unwrap_or_default().trim_matches(['[', ']']);
        match host.parse::<IpAddr>() {
            Ok(ip) => ip.to_canonical().is_loopback() || ip.is_unspecified(),
            Err(_) => host.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        }
    }

    pub fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path().trim_end_matches('/')));
        url
    }
}

fn names_a_secret(parameter: &str) -> bool {
    let words = ["auth", "code", "key", "pass", "secret", "sig", "token"];
    words.iter().any(|word| parameter.to_ascii_lowercase().contains(word))
}
