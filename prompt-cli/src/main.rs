//! The `typed-prompt` command. The manual is `docs/cli.md` in the repository.

mod args;
mod changes;
mod commands;
mod data;
mod failure;
mod fields;
mod input;
mod output;
mod overrides;
mod report;
mod scaffold;
mod studio;
mod terminal;

use std::process::ExitCode;

use args::{Cli, Command};
use failure::{Failure, Outcome, Result};

fn main() -> ExitCode {
    match Cli::read().and_then(run) {
        Ok(outcome) => outcome.into(),
        Err(failure) => failure.report(),
    }
}

fn run(cli: Cli) -> Result<Outcome> {
    match cli.command {
        Command::Check(args) => commands::check::run(&args),
        Command::Render(args) => commands::render::run(&args),
        Command::Parse(args) => commands::parse::run(&args),
        Command::List(manifest) => commands::describe::list(&manifest),
        Command::Fields(args) => commands::describe::fields(&args),
        Command::Export(args) => commands::export::run(&args),
        Command::Diff(args) => commands::diff::run(&args),
        Command::Publish(args) => commands::publish::run(&args),
        Command::Erase(args) => commands::forget::erase(&args),
        Command::Prune(args) => commands::forget::prune(&args),
        Command::Scaffold(args) => commands::scaffold::run(&args),
        Command::Serve(args) => commands::serve::run(&args),
        Command::Test(args) => commands::test::run(&args),
        Command::Lsp { .. } => prompt_lsp::serve().map(|()| Outcome::Fine).map_err(|cause| {
            let help = "let an editor start this command; see docs/editors.md";
            Failure::usage(format!("the language server stopped: {cause}"), help)
        }),
        Command::Completions { shell } => commands::completions::run(shell),
    }
}
