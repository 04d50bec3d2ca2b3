//! `export`: the defaults, as a folder that `Overrides::dir` accepts.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, process};

use typed_prompt::__tooling::{Claim, Entry, Placement, prompt_key};
use typed_prompt::{DynamicPrompt, Overridable, Syntax};

use crate::args::Export;
use crate::failure::{Failure, Outcome, Result};
use crate::input;
use crate::output::Output;
use crate::overrides::folder;
use crate::terminal::{counted, visible};

pub fn run(args: &Export) -> Result<Outcome> {
    let catalog = args.catalog.load()?;
    if input::is_stdin(&args.dir) {
        return Err(Failure::usage("`export` writes files, not a stream", "name a folder"));
    }
    fs::create_dir_all(&args.dir).map_err(|cause| cannot_write(&args.dir, &cause))?;
    let (open, fixed): (Vec<_>, Vec<_>) =
        catalog.iter().partition(|prompt| prompt.overridable() >= Overridable::Operator);

    // Every place is chosen first, so that a refusal leaves the folder as it was.
    let present = folder::list(&args.dir, &[])?;
    let places = open.iter().map(|prompt| place(prompt, &present, args));
    let places = places.collect::<Result<Vec<_>>>()?;

    let mut out = Output::exact();
    for (prompt, path) in open.iter().zip(&places) {
        let write = if args.force { replace } else { create };
        write(path, prompt.default_body()).map_err(|cause| cannot_write(path, &cause))?;
        out.write(format!("wrote {}\n", visible(&input::label(path))))?;
    }
    for prompt in &fixed {
        let name = prompt.name();
        out.write(format!(
            "left out `{name}`: it cannot be overridden (`overrides = \"none\"`)\n"
        ))?;
    }
    out.write(format!("exported {}\n", counted(places.len() as u64, "prompt")))?;
    Ok(Outcome::Fine)
}

/// An override that is there keeps its name, since a second file would be a conflict.
fn place(prompt: &DynamicPrompt, present: &[Claim], args: &Export) -> Result<PathBuf> {
    let name = prompt.name();
    let claim = present.iter().find(|claim| {
        claim.placement == Placement::Template && prompt_key(&claim.name) == prompt_key(name)
    });
    match Vec::from_iter(claim.iter().flat_map(|claim| &claim.entries).map(Entry::path))[..] {
        // A manifest's names have no dots or separators, so this is directly inside the folder.
        [] if prompt.syntax() == Syntax::Jinja => Ok(args.dir.join(format!("{name}.j2"))),
        [] => Ok(args.dir.join(format!("{name}.tmpl"))),
        [first, second, ..] => Err(Failure::usage(
            format!("{} and {} both override `{name}`", first.display(), second.display()),
            "keep one; nothing was written",
        )),
        [path] if path.symlink_metadata().is_ok_and(|entry| entry.is_dir()) => Err(Failure::usage(
            format!("{} is a folder, where the override of `{name}` belongs", path.display()),
            "remove it; nothing was written",
        )),
        [path] if args.force => Ok(path.to_owned()),
        [path] => Err(Failure::usage(
            format!("{} already overrides `{name}`", path.display()),
            "add `--force` to replace the overrides in this folder, or name another; nothing was \
             written",
        )),
    }
}

/// Fails if anything is at `path`, a link included.
fn create(path: &Path, body: &str) -> io::Result<()> {
    fs::File::create_new(path)?.write_all(body.as_bytes())
}

/// Renaming replaces a link instead of writing through it, and a running application that watches
/// the folder never reads half a file.
fn replace(path: &Path, body: &str) -> io::Result<()> {
    let draft = path.with_file_name(format!(".{}.{}.tmp", input::file_name(path), process::id()));
    create(&draft, body).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}

fn cannot_write(path: &Path, cause: &io::Error) -> Failure {
    Failure::usage(
        format!("cannot write {}: {cause}", path.display()),
        "name a folder that you may write to",
    )
}
