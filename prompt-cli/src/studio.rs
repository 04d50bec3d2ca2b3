//! From the options that `serve` and `test` share to a catalog, a store and a sandbox.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use prompt_sandbox::workbench::Sandbox;
use typed_prompt::Overrides;

use crate::args::Studio;
use crate::failure::{Failure, Result};
use crate::terminal;

/// Not `OPENAI_API_KEY`, which is set for one provider and must not go to whatever URL is given.
const KEY_VARIABLE: &str = "TYPED_PROMPT_LLM_KEY";

pub fn overrides(args: &Studio) -> Result<Overrides> {
    let mut builder = Overrides::builder(args.catalog.load()?);
    if let Some(folder) = &args.overrides {
        if !folder.is_dir() {
            let message = format!("{} is not a folder", folder.display());
            return Err(Failure::usage(message, "correct `--overrides`, or create the folder"));
        }
        builder = builder.dir(folder);
    }
    let overrides = builder.build().map_err(Failure::in_template)?;
    for notice in overrides.snapshot().notices() {
        terminal::say(&format!("warning: {}", notice.message()));
    }
    Ok(overrides)
}

pub fn sandbox(args: &Studio) -> Result<Sandbox> {
    let mut builder = Sandbox::builder(&args.data_dir);
    if let Some(url) = &args.llm_url {
        let key = env::var_os(KEY_VARIABLE).unwrap_or_default();
        builder = builder.llm_url(url).llm_key(key.to_string_lossy());
    }
    if let Some(seconds) = args.llm_timeout {
        builder = builder.llm_timeout(Duration::from_secs(seconds));
    }
    if let Some(path) = &args.tools {
        builder = builder.tools_file(path);
    }
    builder.build().map_err(Failure::explained)
}

pub fn sqlite_file(args: &Studio) -> PathBuf {
    args.data_dir.join("prompts.db")
}

/// Without `--database`, this creates the data directory.
pub fn database_url(args: &Studio) -> Result<String> {
    if let Some(url) = &args.database {
        return Ok(url.clone());
    }
    let refuse = |cause: &dyn std::fmt::Display| {
        Failure::usage(
            format!("cannot keep the database in {}: {cause}", args.data_dir.display()),
            "give another folder with `--data-dir`",
        )
    };
    std::fs::create_dir_all(&args.data_dir).map_err(|cause| refuse(&cause))?;
    // Absolute, so that no folder's name can pass for a part of the URL.
    let file = std::path::absolute(sqlite_file(args)).map_err(|cause| refuse(&cause))?;
    let file = file.to_str().ok_or_else(|| refuse(&"its path is not UTF-8"))?;
    Ok(format!("sqlite:{}", utf8_percent_encode(file, NON_ALPHANUMERIC)))
}
