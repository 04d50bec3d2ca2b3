//! Compares the public API of each library with its snapshot in this folder; `--update` rewrites
//! the snapshots. A line that is gone may break users, and a new one must be kept for good.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use public_api::tokens::Token;
use public_api::{Builder, PublicItem};

type Lines = BTreeSet<String>;
type Outcome<T> = Result<T, Box<dyn Error>>;

const LIBRARIES: [&str; 4] = ["typed-prompt", "agent-prompts", "prompt-store", "prompt-studio"];
/// Public only as far as `typed-prompt` re-exports it.
const CORE: &str = "prompt-core";

fn document(checkout: &Path) -> Outcome<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["doc", "--locked", "--no-deps", "--all-features", "--target-dir=target"]);
    cargo.args(LIBRARIES.iter().chain([&CORE]).map(|package| format!("--package={package}")));
    cargo.env("RUSTDOC", checkout.join("proof/api/rustdoc"));
    cargo.env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json");
    match cargo.current_dir(checkout).status()?.success() {
        true => Ok(()),
        false => Err("`cargo doc` failed".into()),
    }
}

fn items(checkout: &Path, package: &str) -> Outcome<Vec<PublicItem>> {
    let json = checkout.join("target/doc").join(package.replace('-', "_")).with_extension("json");
    let api =
        Builder::from_rustdoc_json(&json).omit_blanket_impls(true).build().map_err(|error| {
            format!(
                "{}: {error}\nhelp: use the public-api version made for this Rust",
                json.display()
            )
        })?;
    Ok(api.into_items().collect())
}

/// The names that `items` re-export from other crates.
fn reexported(items: &[PublicItem]) -> BTreeSet<String> {
    let name = |item: &PublicItem| {
        Some(item.to_string().strip_prefix("pub use typed_prompt::")?.to_owned())
    };
    items.iter().filter_map(name).collect()
}

/// The items of prompt-core that have one of `names`, or belong to one that does.
fn reachable<'i>(core: &'i [PublicItem], names: &BTreeSet<String>) -> Vec<&'i PublicItem> {
    let by_id: HashMap<_, _> = core.iter().map(|item| (item.id(), item)).collect();
    let is_named = |item: &PublicItem| {
        let line = item.to_string();
        let is_type =
            ["struct", "enum", "trait"].iter().any(|kind| line.contains(&format!("pub {kind} ")));
        let own_name = item.tokens().find_map(|token| match token {
            Token::Type(name) => Some(name),
            _ => None,
        });
        is_type && own_name.is_some_and(|name| names.contains(name))
    };
    let ancestors = |item| {
        std::iter::successors(Some(item), |item: &&PublicItem| {
            by_id.get(&item.parent_id()?).copied()
        })
    };
    core.iter().filter(|item| ancestors(item).any(is_named)).collect()
}

/// Without the modules in each path, which users do not see and a refactoring may change.
fn shortened(item: &PublicItem) -> String {
    let (mut line, mut tokens) = (String::new(), item.tokens().peekable());
    let mut is_in_path = false;
    while let Some(token) = tokens.next() {
        let is_module = matches!(token, Token::Identifier(_))
            && tokens.peek().is_some_and(|next| next.text() == "::");
        if is_module && is_in_path {
            tokens.next();
        } else if is_module {
            tokens.next();
            line += if token.text() == "prompt_core" { "typed_prompt" } else { token.text() };
            line += "::";
        } else {
            line += token.text();
        }
        is_in_path = is_module;
    }
    line
}

fn present(checkout: &Path, package: &str) -> Outcome<Lines> {
    let own = items(checkout, package)?;
    let mut lines = Lines::from_iter(own.iter().map(shortened));
    if package == "typed-prompt" {
        lines.extend(
            reachable(&items(checkout, CORE)?, &reexported(&own)).into_iter().map(shortened),
        );
    }
    // These follow from private fields and derives, and most have no stable name.
    let unpromised = [
        "::Unpin for",
        "UnwindSafe for",
        "::Freeze for",
        "::UnsafeUnpin for",
        "::StructuralPartialEq for",
    ];
    lines.retain(|line| !unpromised.iter().any(|marker| line.contains(marker)));
    Ok(lines)
}

fn run() -> Outcome<bool> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (checkout, updates) =
        (folder.join("../.."), std::env::args().any(|flag| flag == "--update"));
    document(&checkout)?;
    let mut is_unchanged = true;
    for package in LIBRARIES {
        let (file, now) =
            (folder.join(package).with_extension("txt"), present(&checkout, package)?);
        let before = Lines::from_iter(fs::read_to_string(&file)?.lines().map(str::to_owned));
        before.difference(&now).for_each(|line| println!("{package}: gone: {line}"));
        now.difference(&before).for_each(|line| println!("{package}: new:  {line}"));
        if updates {
            fs::write(&file, String::from_iter(now.iter().flat_map(|line| [line, "\n"])))?;
        }
        is_unchanged &= now == before;
    }
    Ok(is_unchanged || updates)
}

fn main() -> ExitCode {
    match run() {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => eprintln!(
            "error: the public API differs from its snapshot\n\
             help: put back what is gone. If users need what is new, record it with \
             `cargo run --manifest-path proof/api/Cargo.toml -- --update`"
        ),
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}
