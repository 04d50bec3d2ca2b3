//! `parse`: a model's reply as JSON. Only the value goes to standard output.

use std::path::Path;

use serde_json::Value;
use typed_prompt::reply::{MAX_REPLY_BYTES, ReplySchema};

use crate::args::Parse;
use crate::failure::{Failure, Outcome, Result};
use crate::output::{Output, visible_json};
use crate::{input, terminal};

const MAX_SCHEMA_BYTES: usize = 4 << 20;

pub fn run(args: &Parse) -> Result<Outcome> {
    let (label, schema) = match &args.schema {
        Some(path) => (input::label(path), schema_in_file(path)?),
        None => (args.catalog.label(), schema_of_prompt(args)?),
    };
    let schema = ReplySchema::from_json(schema)
        .map_err(|error| Failure::explained(format!("{label}: {error}")))?;

    let reply = text(Path::new("-"), MAX_REPLY_BYTES, Failure::into_finding)?;
    match schema.parse(&reply) {
        Ok(reply) => {
            let repairs = reply.repairs().iter().map(|repair| format!("repair: {repair}"));
            repairs.for_each(|line| terminal::say(&line));
            Output::exact()
                .write(visible_json(serde_json::to_string_pretty(reply.value()))? + "\n")?;
            Ok(Outcome::Fine)
        }
        Err(error) => {
            error.problems().iter().for_each(|problem| terminal::say(&format!("error: {problem}")));
            Ok(Outcome::Findings)
        }
    }
}

/// `blame` says whose fault it is if the text is too long, or is not text.
fn text(path: &Path, max_bytes: usize, blame: fn(Failure) -> Failure) -> Result<String> {
    let (bytes, label) = (input::read(path, max_bytes)?, input::label(path));
    if bytes.len() > max_bytes {
        let message = format!("{label} is longer than {} MiB", max_bytes >> 20);
        return Err(blame(Failure::usage(message, "shorten it")));
    }
    String::from_utf8(bytes).map_err(|cause| {
        blame(Failure::usage(format!("{label} is not UTF-8: {cause}"), "save it as UTF-8"))
    })
}

fn schema_in_file(path: &Path) -> Result<Value> {
    let text = text(path, MAX_SCHEMA_BYTES, |failure| failure)?;
    serde_json::from_str(text.trim_start_matches('\u{FEFF}')).map_err(|cause| {
        let message = format!("{} is not JSON: {cause}", input::label(path));
        Failure::usage(message, "pass the JSON Schema of the reply")
    })
}

fn schema_of_prompt(args: &Parse) -> Result<Value> {
    let catalog = args.catalog.load()?;
    let prompt = catalog.get(args.prompt.as_deref().unwrap_or_default());
    let prompt = prompt.map_err(|error| Failure::unknown_prompt(&error, ""))?;
    prompt.reply_schema().cloned().ok_or_else(|| {
        Failure::usage(
            format!("the prompt `{}` has no reply type", prompt.name()),
            "give it `#[prompt(reply = Type)]` and write the manifest again, or pass `--schema FILE`",
        )
    })
}
