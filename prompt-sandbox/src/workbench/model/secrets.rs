//! Keeps the key and the URL's password out of all that an endpoint sends back.

use std::cmp::Reverse;

use serde_json::Value;

const HIDDEN: &str = "[hidden]";
/// A shorter one is a placeholder, such as `ollama`, and a word that replies may use.
const MIN_HIDDEN_IN_REPLY: usize = 8;
const MAX_QUOTE_CHARS: usize = 300;

/// Longest first, since one may hold another.
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn new(plain: Vec<String>) -> Self {
        let in_json = |secret: &str| secret.replace('\\', "\\\\").replace('"', "\\\"");
        let forms = plain.into_iter().filter(|secret| !secret.is_empty()).flat_map(|secret| {
            let in_url = percent_encoding::utf8_percent_encode(&secret, IN_URLS).to_string();
            [in_json(&secret).replace('/', "\\/"), in_json(&secret), in_url, secret]
        });
        let mut forms = Vec::from_iter(forms);
        forms.sort_by_cached_key(|form| (Reverse(form.len()), form.clone()));
        forms.dedup();
        Self(forms)
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
    }

    fn long(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|secret| secret.len() >= MIN_HIDDEN_IN_REPLY)
    }

    pub fn hide_in_reply(&self, text: &str) -> String {
        self.long().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
    }

    /// Adds a piece of a reply to `held`, and takes out all that cannot be the start of a secret.
    pub fn release(&self, held: &mut String, piece: &str) -> String {
        let mut text = self.hide_in_reply(&(std::mem::take(held) + piece));
        let longest = self.long().next().map_or(0, String::len);
        let start = (text.len().saturating_sub(longest)..text.len()).find(|&at| {
            text.get(at..).is_some_and(|end| self.long().any(|secret| secret.starts_with(end)))
        });
        *held = text.split_off(start.unwrap_or(text.len()));
        text
    }

    /// An endpoint's own words for a failure, as one short line.
    pub fn quote(&self, body: &Value) -> String {
        // OpenRouter's own message only says that the provider failed; this is what that answered.
        match &body["error"]["metadata"]["raw"] {
            Value::String(raw) if !raw.trim().is_empty() => {
                return self.quote_bytes(raw.as_bytes());
            }
            raw @ Value::Object(_) => return self.quote(raw),
            _ => {}
        }
        let places = ["/error/message", "/error", "/message", "/detail", "/0/error/message", ""];
        let words = places.into_iter().find_map(|place| body.pointer(place)?.as_str());
        self.quote_text(&words.map_or_else(|| body.to_string(), str::to_owned))
    }

    pub fn quote_bytes(&self, body: &[u8]) -> String {
        match serde_json::from_slice(body) {
            Ok(json) => self.quote(&json),
            Err(_) => self.quote_text(&String::from_utf8_lossy(body)),
        }
    }

    /// Hidden before it is cut, so that no part of a secret is left at the cut.
    pub fn quote_text(&self, text: &str) -> String {
        let text = self.hide(text);
        let mut chars = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
        let line = String::from_iter(chars.by_ref().take(MAX_QUOTE_CHARS));
        let line = Vec::from_iter(line.split_whitespace()).join(" ");
        if chars.next().is_some() { line + "…" } else { line }
    }
}

const IN_URLS: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
