//! `completions`: a script for a shell.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::{Cli, PROGRAM};
use crate::failure::{Outcome, Result};
use crate::output::Output;

pub fn run(shell: Shell) -> Result<Outcome> {
    // The generator panics if a write fails, so it gets a buffer and not the pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), PROGRAM, &mut script);
    Output::exact().write(script)?;
    Ok(Outcome::Fine)
}
