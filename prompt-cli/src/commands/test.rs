//! `test`: one run of a prompt set. Only the reply goes to standard output.

use std::path::Path;

use prompt_studio::__terminal::{self as studio_api, Code, Error, MOST_SET_BYTES, PromptSet};
use prompt_studio::Sandbox;
use serde_json::Value;
use typed_prompt::{Overrides, Prompter, catalog};
use typed_prompt_store::Store;

use crate::args::Test;
use crate::failure::{Failure, Outcome, Result};
use crate::terminal::{self, Output, counted, visible, visible_lines};
use crate::{input, studio};

pub fn run(args: &Test) -> Result<Outcome> {
    let sandbox = studio::sandbox(&args.studio)?;
    let mut set = load(args, &sandbox)?;
    set.model = args.model.clone().unwrap_or(set.model);
    set.test_script = args.script.clone().or(set.test_script);
    // A plain set needs no manifest.
    let overrides = match &set.catalog_prompt {
        Some(_) => studio::overrides(&args.studio)?,
        None => Overrides::builder(catalog![]).build().map_err(Failure::in_template)?,
    };
    check(args, &set, &overrides)?;

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| {
        let message = format!("cannot start the model's client: {cause}");
        Failure::usage(message, "check the limits on open files and threads")
    })?;
    let outcome = runtime.block_on(async {
        let prompter = prompter(args, &set, &overrides).await?;
        let user = (args.user.as_str(), name(&args.set).is_some());
        let test = studio_api::Test::start(&sandbox, user, &set, (&overrides, &prompter)).await;
        follow(test.map_err(|error| refusal(args, error))?).await
    });
    // A look-up of the endpoint's name cannot be cancelled.
    runtime.shutdown_background();
    outcome
}

/// A name has no `.` or `/`, so what it means never depends on the files that happen to be here.
fn name(target: &Path) -> Option<&str> {
    target.to_str().filter(|name| !input::is_stdin(target) && !name.contains(['.', '/', '\\']))
}

fn load(args: &Test, sandbox: &Sandbox) -> Result<PromptSet> {
    let Some(name) = name(&args.set) else {
        let set = studio_api::read(&args.set, &input::read(&args.set, MOST_SET_BYTES)?);
        let label = input::label(&args.set);
        return set.map_err(|fault| Failure::explained(format!("{label}: {fault}")).into_finding());
    };
    studio_api::load(sandbox, &args.user, name).map_err(|error| match error.code {
        Code::NotFound => Failure::usage(
            format!("`{}` has no set `{name}` in {}", args.user, args.studio.data_dir.display()),
            format!("check `--user` and `--data-dir`; for a file, write `./{name}.json`"),
        ),
        Code::Damaged => Failure::explained(error.message).into_finding(),
        _ => Failure::explained(error.message),
    })
}

/// The run checks the template too, but only this shows excerpts.
fn check(args: &Test, set: &PromptSet, overrides: &Overrides) -> Result<()> {
    if set.model.trim().is_empty() {
        let message = format!("{} names no model", input::label(&args.set));
        return Err(Failure::usage(message, "give one with `--model`"));
    }
    let Some(name) = &set.catalog_prompt else { return Ok(()) };
    let prompt = overrides.catalog().get(name);
    let prompt = prompt.map_err(|error| Failure::unknown_prompt(&error, "").into_finding())?;
    let label = format!("system_prompt of {}", visible(&input::label(&args.set)));
    let checked = prompt.validate_as(&label, &set.system_prompt, overrides.limits());
    checked.map(drop).map_err(Failure::in_template)
}

/// The user's overrides, if there is a store: nested prompts render with them.
async fn prompter(args: &Test, set: &PromptSet, overrides: &Overrides) -> Result<Prompter> {
    let has_store = args.studio.database.is_some() || studio::sqlite_file(&args.studio).exists();
    if set.catalog_prompt.is_none() || !has_store {
        return Ok(overrides.snapshot());
    }
    let url = studio::database_url(&args.studio)?;
    let store = Store::open_read_only(&url).await.map_err(Failure::explained)?;
    let prompter = store.prompter(overrides, &args.user).await;
    store.close().await;
    prompter.map_err(Failure::explained)
}

fn refusal(args: &Test, error: Error) -> Failure {
    let label = input::label(&args.set);
    let mistakes = error.mistakes.iter().map(|mistake| {
        let separator = if mistake.path.is_empty() { "" } else { ": " };
        let message = format!("{label}: test_data: {}{separator}{}", mistake.path, mistake.message);
        Failure::usage(message, &mistake.help)
    });
    let whole = || Failure::explained(format!("{label}: {}", error.message));
    let failure = mistakes.reduce(Failure::and).unwrap_or_else(whole);
    match error.code {
        Code::InvalidBody | Code::InvalidData | Code::BadRequest | Code::TooLarge => {
            failure.into_finding()
        }
        _ => failure,
    }
}

async fn follow(mut test: studio_api::Test) -> Result<Outcome> {
    let mut screen = Screen { output: Output::exact(), is_in_a_line: false };
    let mut interrupt = std::pin::pin!(tokio::signal::ctrl_c());
    let outcome = loop {
        let event = tokio::select! {
            biased;
            Ok(()) = &mut interrupt => break Err(Failure::interrupted()),
            event = test.next() => event,
        };
        let lost = || Failure::explained("the run ended without a result; try again");
        match event.ok_or_else(lost).and_then(|event| screen.show(&event)) {
            Ok(None) => {}
            Ok(Some(outcome)) => break Ok(outcome),
            Err(failure) => break Err(failure),
        }
    };
    test.stop().await;
    screen.end_line().and(outcome)
}

struct Screen {
    output: Output,
    is_in_a_line: bool,
}

impl Screen {
    /// Returns the outcome at the last event.
    fn show(&mut self, event: &Value) -> Result<Option<Outcome>> {
        let text = |key: &str| event[key].as_str().unwrap_or_default();
        match text("type") {
            "start" => {
                for tool in event["unknown_tools"].as_array().into_iter().flatten() {
                    terminal::say(&format!(
                        "warning: the set enables the tool {tool}, which is not offered\n   \
                         = help: define it in `--tools FILE`"
                    ));
                }
            }
            "delta" => {
                let shown = visible_lines(text("text"));
                self.is_in_a_line = shown.chars().last().map_or(self.is_in_a_line, |c| c != '\n');
                self.output.write(shown)?;
            }
            "tool_call" => {
                self.end_line()?;
                let call = format!("tool call (not run): {} {}", text("name"), text("arguments"));
                self.output.write(visible(&call) + "\n")?;
            }
            "waiting" => terminal::say(&format!("warning: {}", text("message"))),
            "done" => {
                self.end_line()?;
                terminal::say(&summary(event));
                return Ok(Some(Outcome::Fine));
            }
            "error" if event["code"] == "model_failed" => {
                return Err(Failure::explained(text("message")).of_the_model());
            }
            "error" => return Err(Failure::explained(text("message"))),
            _ => {}
        }
        Ok(None)
    }

    fn end_line(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_in_a_line) { self.output.write("\n") } else { Ok(()) }
    }
}

fn summary(done: &Value) -> String {
    let seconds = done["elapsed_ms"].as_f64().unwrap_or_default() / 1000.0;
    let tokens = |key: &str, noun| Some(counted(done["usage"][key].as_u64()?, noun));
    let tokens =
        tokens("prompt_tokens", "prompt token").zip(tokens("completion_tokens", "reply token"));
    let tokens = tokens.map_or("no token count".to_owned(), |(sent, got)| format!("{sent}, {got}"));
    let warning = match done["finish_reason"].as_str() {
        Some("length") => "warning: the reply stopped at the model's limit on tokens\n",
        Some("content_filter") => "warning: the endpoint's content filter stopped the reply\n",
        _ => "",
    };
    format!("{warning}done in {seconds:.1} s: {tokens}")
}
