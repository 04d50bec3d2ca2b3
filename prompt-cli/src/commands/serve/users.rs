//! Who may sign in. No message quotes the users file: any part of it may be a misplaced token.

use std::path::Path;

use axum::http::{HeaderMap, header};
use prompt_studio::{Caller, Privilege};
use serde_json::Value;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use typed_prompt::__tooling::decode_file;

use crate::args::LOCAL_USER;
use crate::failure::{Failure, Result};
use crate::{input, terminal};

const MAX_BYTES: usize = 1 << 20;
const SHORT_TOKEN: usize = 16;
const ID_RULE: &str = "use a whole number, or 1 to 255 bytes of text without control characters";
const SHAPE: &str =
    r#"write [{"id": "…", "token": "…", "privileges": ["settings.prompts.admin"]}]"#;

/// Digests are of one length, so comparing them does not give away a token's.
pub struct Users(Vec<([u8; 32], Caller)>);

fn digest(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

impl Users {
    /// One user with every privilege, and their new token. The id is fixed, so that their
    /// overrides outlast a restart.
    pub fn local() -> Result<(Self, String)> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|cause| {
            Failure::usage(format!("cannot make a token: {cause}"), "give one in `--users FILE`")
        })?;
        let token = format!("{:032x}", u128::from_be_bytes(bytes));
        let caller = Caller::new(LOCAL_USER, [Privilege::Admin, Privilege::Publish]);
        Ok((Self(vec![(digest(&token), caller)]), token))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let label = input::label(path);
        let refuse = |fault: &str, help: &str| Failure::usage(format!("{label}: {fault}"), help);
        let bytes = input::read(path, MAX_BYTES)?;
        if bytes.len() > MAX_BYTES {
            return Err(refuse("it is over 1 MiB", "check that it is the users file"));
        }
        let text = decode_file("file", &bytes)
            .map_err(|_| refuse("it is not text", "save it as UTF-8"))?;
        let json =
            serde_json::from_str(&text).map_err(|cause| refuse(&cause.to_string(), SHAPE))?;
        let entries = match json {
            Value::Array(entries) if !entries.is_empty() => entries,
            _ => return Err(refuse("it is not a list of one or more users", SHAPE)),
        };
        let mut users = Vec::<([u8; 32], Caller)>::new();
        for (entry, number) in entries.iter().zip(1..) {
            let refuse = |fault: &str, help: &str| refuse(&format!("user {number}: {fault}"), help);
            let (token, caller) = user(entry).map_err(|(fault, help)| refuse(fault, help))?;
            let digest = digest(token);
            if let Some(earlier) = users.iter().position(|(known, _)| *known == digest) {
                let fault = format!("`token` is also that of user {}", earlier + 1);
                return Err(refuse(&fault, "give each user a token of their own"));
            }
            if token.len() < SHORT_TOKEN {
                terminal::say(&format!(
                    "warning: {label}: user {number}: `token` is short enough to guess\n   \
                     = help: use {SHORT_TOKEN} or more random characters"
                ));
            }
            users.push((digest, caller));
        }
        Ok(Self(users))
    }

    pub fn identify(&self, headers: &HeaderMap) -> Option<Caller> {
        let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        let offered = scheme.eq_ignore_ascii_case("bearer").then(|| digest(token.trim()))?;
        // A fold, so that every user is compared whichever one matches.
        let found = self.0.iter().fold(None, |found, (known, caller)| {
            if known.ct_eq(&offered).into() { Some(caller) } else { found }
        });
        found.cloned()
    }
}

/// An entry's token and caller, or its fault and the fix.
fn user(entry: &Value) -> std::result::Result<(&str, Caller), (&'static str, &'static str)> {
    let fields = entry.as_object().ok_or(("it is not an object", SHAPE))?;
    if fields.keys().any(|key| !matches!(&**key, "id" | "token" | "privileges" | "team")) {
        return Err(("it has a key other than `id`, `token`, `privileges` and `team`", SHAPE));
    }
    let id = id_in(&entry["id"]).ok_or(("`id` is missing or unusable", ID_RULE))?;
    let team = Some(&entry["team"]).filter(|team| !team.is_null());
    let team = team.map(|team| id_in(team).ok_or(("`team` is unusable", ID_RULE))).transpose()?;
    let fits_a_header =
        |token: &&str| !token.is_empty() && token.bytes().all(|b| b.is_ascii_graphic());
    let token = entry["token"].as_str().filter(fits_a_header).ok_or((
        "`token` is missing or unusable",
        "use a string of ASCII letters, digits and punctuation, without spaces",
    ))?;
    let privileges = entry["privileges"].as_array().and_then(|names| {
        names.iter().map(|name| Privilege::from_name(name.as_str()?)).collect::<Option<Vec<_>>>()
    });
    let privileges = privileges.ok_or((
        "`privileges` is not a list of known privileges",
        "list any of `settings.prompts.view`, `settings.prompts.edit`, `settings.prompts.admin`, \
         `settings.prompts.publish` and `settings.prompts.publish_team`",
    ))?;
    Ok((token, team.into_iter().fold(Caller::new(id, privileges), Caller::team)))
}

fn id_in(json: &Value) -> Option<String> {
    let id = match json {
        Value::String(id) => id.clone(),
        Value::Number(id) if !id.is_f64() => id.to_string(),
        _ => return None,
    };
    ((1..=255).contains(&id.len()) && !id.contains(char::is_control)).then_some(id)
}
