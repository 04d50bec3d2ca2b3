//! `test`: one run of a prompt set. Only the reply goes to standard output.

use std::path::Path;

use prompt_sandbox::error::{Code, Error};
use prompt_sandbox::workbench::Sandbox;
use prompt_sandbox::workbench::chat::Usage;
use prompt_sandbox::workbench::disk::sets::Sets;
use prompt_sandbox::workbench::event::Event;
use prompt_sandbox::workbench::messages::{self, Variant};
use prompt_sandbox::workbench::name::SetName;
use prompt_sandbox::workbench::run::{Run, Running};
use prompt_sandbox::workbench::set::{MAX_SET_BYTES, PromptSet};
use prompt_sandbox::workbench::setup::Setup;
use typed_prompt::{Overrides, Prompter, catalog};
use typed_prompt_store::{Audience, Store};

use crate::args::Test;
use crate::failure::{Failure, Outcome, Result};
use crate::output::Output;
use crate::terminal::{self, counted, visible, visible_lines};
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
        let start = async {
            let messages = messages::for_test(&set, Variant::Set, &overrides, &prompter)?;
            // Only the run of a stored set is kept among the user's sessions.
            let home = name(&args.set).map(|_| Setup::of(&sandbox).home(&args.user)).transpose()?;
            Run::new(&sandbox, &args.user, &set, home)?
                .parsing(&set, &overrides)
                .test(&set, messages)
                .await
        };
        follow(start.await.map_err(|error| refusal(args, error))?).await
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
        let stem = args.set.file_stem().unwrap_or_default().to_string_lossy();
        let set = PromptSet::from_file(&stem, &input::read(&args.set, MAX_SET_BYTES)?);
        let label = input::label(&args.set);
        return set.map_err(|fault| Failure::explained(format!("{label}: {fault}")).into_finding());
    };
    let stored = || {
        let (home, name) = (Setup::of(sandbox).home(&args.user)?, SetName::new(name)?);
        // Opening would create a folder for a user who has none.
        if !home.exists() {
            return Err(Error::new(Code::NotFound, "the user has no sets"));
        }
        Ok(Sets::open(&home)?.get(&name)?.set)
    };
    stored().map_err(|error| match error.code {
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
    let audience = args.team.iter().fold(Audience::user(&args.user), Audience::team);
    let prompter = store.prompter_for(overrides, audience).await;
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

async fn follow(mut test: Running) -> Result<Outcome> {
    let mut screen = Screen { output: Output::exact(), is_in_a_line: false };
    let mut interrupt = std::pin::pin!(tokio::signal::ctrl_c());
    let outcome = loop {
        let event = tokio::select! {
            biased;
            Ok(()) = &mut interrupt => break Err(Failure::interrupted()),
            event = test.events.recv() => event,
        };
        let lost = || Failure::explained("the run ended without a result; try again");
        match event.ok_or_else(lost).and_then(|event| screen.show(event)) {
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
    fn show(&mut self, event: Event) -> Result<Option<Outcome>> {
        match event {
            Event::Start { unknown_tools, .. } => {
                for tool in unknown_tools.into_iter().map(serde_json::Value::from) {
                    terminal::say(&format!(
                        "warning: the set enables the tool {tool}, which is not offered\n   \
                         = help: define it in `--tools FILE`"
                    ));
                }
            }
            Event::Delta { text } => {
                let shown = visible_lines(&text);
                self.is_in_a_line = shown.chars().last().map_or(self.is_in_a_line, |c| c != '\n');
                self.output.write(shown)?;
            }
            Event::ToolCall { name, arguments, .. } => {
                self.end_line()?;
                let call = format!("tool call (not run): {name} {arguments}");
                self.output.write(visible(&call) + "\n")?;
            }
            Event::Parsed { json, repairs } => {
                self.end_line()?;
                repairs.iter().for_each(|repair| terminal::say(&format!("repair: {repair}")));
                terminal::say(&format!("parsed: {json}"));
            }
            Event::Unparsed { problems } => {
                self.end_line()?;
                problems
                    .iter()
                    .for_each(|one| terminal::say(&format!("warning: not parsed: {one}")));
            }
            Event::Waiting { message, .. } => terminal::say(&format!("warning: {message}")),
            Event::Done { elapsed_ms, finish_reason, usage, .. } => {
                self.end_line()?;
                terminal::say(&summary(elapsed_ms, finish_reason.as_deref(), usage));
                return Ok(Some(Outcome::Fine));
            }
            Event::Error { code: Code::ModelFailed, message } => {
                return Err(Failure::explained(message).of_the_model());
            }
            Event::Error { message, .. } => return Err(Failure::explained(message)),
            _ => {}
        }
        Ok(None)
    }

    fn end_line(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_in_a_line) { self.output.write("\n") } else { Ok(()) }
    }
}

fn summary(elapsed_ms: u64, finish_reason: Option<&str>, usage: Option<Usage>) -> String {
    let seconds = elapsed_ms as f64 / 1000.0;
    let tokens = usage.map_or("no token count".to_owned(), |usage| {
        let sent = counted(usage.prompt_tokens, "prompt token");
        format!("{sent}, {}", counted(usage.completion_tokens, "reply token"))
    });
    let warning = match finish_reason {
        None | Some("stop" | "tool_calls") => "",
        Some("length") => "warning: the reply stopped at the model's limit on tokens\n",
        Some("content_filter") => "warning: the endpoint's content filter stopped the reply\n",
        Some(other) => &format!("warning: the endpoint cut the reply off: “{}”\n", visible(other)),
    };
    format!("{warning}done in {seconds:.1} s: {tokens}")
}
