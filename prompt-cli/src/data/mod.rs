//! Data files: JSON, YAML and TOML, all read into one JSON value.

mod toml;

use std::path::Path;

use clap::ValueEnum;
use prompt_sandbox::keys::UniqueKeys;
use serde_json::{Map, Value};
use serde_saphyr::{UserMessageFormatter, alias_limits, budget, options};
use typed_prompt::__tooling::decode_file;

use crate::failure::{Failure, Result};
use crate::input;

const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, ValueEnum)]
pub enum DataFormat {
    Json,
    #[value(alias = "yml")]
    Yaml,
    Toml,
}

impl DataFormat {
    fn of(path: &Path) -> Result<Self> {
        if input::is_stdin(path) {
            return Ok(Self::Json);
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Self::from_str(&extension, true).map_err(|_| {
            Failure::usage(
                format!("{}: its extension is not .json, .yaml, .yml or .toml", input::label(path)),
                "rename it, or add `--data-format json`, `yaml` or `toml`",
            )
        })
    }

    /// The YAML and TOML parsers take many times the time and memory that JSON's does.
    fn max_mib(self) -> usize {
        if matches!(self, Self::Json) { 16 } else { 4 }
    }

    fn rules(self) -> &'static str {
        match self {
            Self::Json => {
                "it is read as JSON, which has no comments or trailing commas; for YAML or TOML, \
                 add `--data-format`"
            }
            Self::Yaml => {
                "it is read as one YAML document; indent with spaces, and quote text that has `: ` \
                 or starts with a symbol"
            }
            Self::Toml => "it is read as TOML; quote text, and write a Windows path in `'…'`",
        }
    }
}

pub fn read(path: &Path, format: Option<DataFormat>) -> Result<Value> {
    let format = format.map_or_else(|| DataFormat::of(path), Ok)?;
    let max_mib = format.max_mib();
    let (bytes, label) = (input::read(path, max_mib << 20)?, input::label(path));
    let refuse = |message: &str, help: &str| {
        Failure::usage(format!("{label}: {message}"), help).into_finding()
    };
    if bytes.len() > max_mib << 20 {
        let message = format!("the data is larger than {max_mib} MiB");
        return Err(refuse(&message, "shorten it; JSON may have 16 MiB, and YAML or TOML 4 MiB"));
    }
    let text = decode_file("data", &bytes).map_err(|(fault, fix)| refuse(&fault, &fix))?;
    let parsed = match format {
        DataFormat::Json => serde_json::from_str(&text)
            .and_then(|UniqueKeys| serde_json::from_str(&text))
            .map_err(|cause| cause.to_string()),
        DataFormat::Yaml => yaml(&text),
        DataFormat::Toml => toml::parse(&text),
    };
    let value = parsed.map_err(|cause| refuse(&cause, format.rules()))?;
    if depth(&value) > MAX_DEPTH {
        return Err(refuse(
            &format!("the data is nested more than {MAX_DEPTH} deep"),
            "flatten it",
        ));
    }
    Ok(value)
}

/// How many lists and objects are around the deepest value. Each parser bounds that itself.
fn depth(value: &Value) -> usize {
    let (items, members) = (value.as_array(), value.as_object().map(Map::values));
    let inner = items.into_iter().flatten().chain(members.into_iter().flatten());
    inner.map(|value| 1 + depth(value)).max().unwrap_or(0)
}

fn yaml(text: &str) -> std::result::Result<Value, String> {
    // Keys count as nodes, and the parser counts an alias's nodes and text each time it is used.
    const MAX_NODES: usize = 1_000_000;
    const MAX_EVENTS: usize = 2 * MAX_NODES;
    let options = options! {
        // As in YAML 1.2, `no` is text. So is `007`, whose zeros a number would lose.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        // Otherwise `!include notes.md` would pass for the text "notes.md".
        reject_unsupported_tags: true,
        with_snippet: false,
        alias_limits: alias_limits! { max_total_replayed_events: MAX_EVENTS },
        budget: budget! {
            max_events: MAX_EVENTS,
            max_nodes: MAX_NODES,
            max_total_scalar_bytes: 32 << 20,
            max_recorded_anchor_events: MAX_EVENTS,
            max_anchors: 50_000,
            max_aliases: 50_000,
            max_merge_keys: 10_000,
            max_depth: MAX_DEPTH + 8,
            enforce_alias_anchor_ratio: false,
        },
    };
    // To YAML, `1` and `"1"` are two keys.
    let unique = serde_saphyr::from_str_with_options(text, options.clone());
    match unique.and_then(|UniqueKeys| serde_saphyr::from_str_with_options(text, options)) {
        // A file of only comments sets nothing, as in TOML.
        Ok(Value::Null) => Ok(Value::Object(Map::new())),
        Ok(value) => Ok(value),
        Err(cause) => Err(cause.render_with_formatter(&UserMessageFormatter)),
    }
}
