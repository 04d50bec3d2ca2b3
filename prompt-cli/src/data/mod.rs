//! Data files: JSON, YAML and TOML, all read into one JSON value.

mod toml;
mod tree;

use std::path::Path;

use clap::ValueEnum;
use prompt_core::base::source::decode;
use serde_json::{Map, Value};
use serde_saphyr::{UserMessageFormatter, alias_limits, budget, options};
use typed_prompt::Limits;

use crate::failure::{Failure, Result};
use crate::input;
use tree::{DEEPEST, MAX_VALUES, Tree};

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
    fn most_mib(self) -> usize {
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
    let most_mib = format.most_mib();
    let (bytes, label) = (input::read(path, most_mib << 20)?, input::label(path));
    let refuse = |message: &str, help: &str| {
        Failure::usage(format!("{label}: {message}"), help).into_finding()
    };
    if bytes.len() > most_mib << 20 {
        let message = format!("the data is larger than {most_mib} MiB");
        return Err(refuse(&message, "shorten it; JSON may have 16 MiB, and YAML or TOML 4 MiB"));
    }
    // Decoded as a template is. UTF-16 can grow by half, and the size has been checked.
    let text = decode("", &bytes, &Limits::new().body_bytes(most_mib << 21)).map_err(|cause| {
        let message = cause.message().replace("template", "data");
        refuse(&format!("line {}: {message}", cause.line()), cause.help().unwrap_or_default())
    })?;
    let parsed = match format {
        DataFormat::Json => {
            serde_json::from_str(&text).map(|Tree(value)| value).map_err(|cause| cause.to_string())
        }
        DataFormat::Yaml => yaml(&text),
        DataFormat::Toml => toml::parse(&text),
    };
    parsed.map_err(tree::state_depth_limit).map_err(|cause| {
        let help = tree::remedy(&cause).or_else(|| likely_cause(&text, &cause));
        refuse(&cause, help.unwrap_or(format.rules()))
    })
}

/// What a parser's "expected a value" leaves unsaid about text that was pasted or generated.
fn likely_cause(text: &str, message: &str) -> Option<&'static str> {
    let number = message.rsplit_once(" at line ").and_then(|(_, place)| {
        place.split([' ', ',']).next()?.parse::<usize>().ok()?.checked_sub(1)
    });
    // A parser may notice a fault only on the next line.
    let near = |part| {
        number.is_some_and(|at| {
            text.lines().take(at + 1).skip(at.saturating_sub(1)).any(|line| line.contains(part))
        })
    };
    Some(if text.trim().is_empty() {
        "the file is empty; write an object with the prompt's fields"
    } else if text.trim_start().starts_with("```") {
        "remove the lines of the Markdown code fence (```) around the data"
    } else if near("\u{a0}") {
        "there is a no-break space here, as in text copied from a web page; use a plain space"
    } else if near("\u{201c}") {
        "there are curly quotes here, as a word processor writes them; use straight ones"
    } else if near(" NaN") || near("Infinity") {
        "NaN and Infinity are not numbers in data; write a finite one, or null"
    } else {
        return None;
    })
}

fn yaml(text: &str) -> std::result::Result<Value, String> {
    // `Tree` counts what aliases expand to. The parser's own limits lie beyond it, so that the
    // message is the same in every format.
    const EVENTS: usize = 4 * MAX_VALUES;
    let options = options! {
        // As in YAML 1.2, `no` is text. So is `007`, whose zeros a number would lose.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        // Otherwise `!include notes.md` would pass for the text "notes.md".
        reject_unsupported_tags: true,
        with_snippet: false,
        alias_limits: alias_limits! { max_total_replayed_events: EVENTS },
        budget: budget! {
            max_events: EVENTS,
            max_nodes: EVENTS,
            max_recorded_anchor_events: EVENTS,
            max_anchors: 50_000,
            max_aliases: 50_000,
            max_merge_keys: 10_000,
            max_depth: DEEPEST + 8,
            enforce_alias_anchor_ratio: false,
        },
    };
    match serde_saphyr::from_str_with_options(text, options) {
        // A file of only comments sets nothing, as in TOML.
        Ok(Tree(Value::Null)) => Ok(Value::Object(Map::new())),
        Ok(Tree(value)) => Ok(value),
        Err(cause) => Err(cause.render_with_formatter(&UserMessageFormatter)),
    }
}
