//! The public API of a library as its users name it, from rustdoc's JSON.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::path::Path;
use std::process::Command;

use public_api::tokens::Token;
use public_api::{Builder, PublicItem};

use crate::compare::Lines;

type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Library {
    pub package: &'static str,
    /// A package whose items count as this one's, as far as this one re-exports them.
    reexports: Option<&'static str>,
}

pub const LIBRARIES: [Library; 5] = [
    Library { package: "typed-prompt", reexports: Some("prompt-core") },
    // Users reach it as `typed_prompt::reply`.
    Library { package: "prompt-reply", reexports: None },
    Library { package: "agent-prompts", reexports: None },
    Library { package: "prompt-store", reexports: Some("typed-prompt-store") },
    Library { package: "prompt-studio", reexports: Some("prompt-sandbox") },
];

/// These follow from private fields and derives, and most have no stable name.
const UNPROMISED: [&str; 5] = [
    "::Unpin for",
    "UnwindSafe for",
    "::Freeze for",
    "::UnsafeUnpin for",
    "::StructuralPartialEq for",
];

pub fn document(checkout: &Path) -> Outcome<()> {
    let packages = LIBRARIES.iter().flat_map(|library| [Some(library.package), library.reexports]);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["doc", "--locked", "--no-deps", "--all-features", "--target-dir=target"]);
    cargo.args(packages.flatten().map(|package| format!("--package={package}")));
    cargo.env("RUSTDOC", checkout.join("proof/api/rustdoc"));
    cargo.env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json");
    match cargo.current_dir(checkout).status()?.success() {
        true => Ok(()),
        false => Err("`cargo doc` failed".into()),
    }
}

impl Library {
    pub fn lines(&self, checkout: &Path) -> Outcome<Lines> {
        let own = items(checkout, self.package)?;
        let texts = Vec::from_iter(own.iter().map(PublicItem::to_string));
        let after = |start: &str| {
            BTreeSet::from_iter(texts.iter().filter_map(|text| text.strip_prefix(start)))
        };
        let (modules, names) =
            (after("pub mod "), after(&format!("pub use {}::", crate_name(self.package))));
        let inner = self.reexports.map_or(Ok(Vec::new()), |package| items(checkout, package))?;
        let all = own.iter().chain(reachable(&inner, &names));
        let lines = all.map(|item| as_users_write_it(item, &modules));
        Ok(lines.filter(|line| !UNPROMISED.iter().any(|marker| line.contains(marker))).collect())
    }
}

fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

fn items(checkout: &Path, package: &str) -> Outcome<Vec<PublicItem>> {
    let json = checkout.join("target/doc").join(crate_name(package)).with_extension("json");
    let help = "help: use the public-api version made for this Rust";
    let api = Builder::from_rustdoc_json(&json).omit_blanket_impls(true).build();
    Ok(api.map_err(|error| format!("{}: {error}\n{help}", json.display()))?.into_items().collect())
}

/// The items that have one of `names`, or belong to one that does. A glob names them all.
fn reachable<'i>(items: &'i [PublicItem], names: &BTreeSet<&str>) -> Vec<&'i PublicItem> {
    let by_id: HashMap<_, _> = items.iter().map(|item| (item.id(), item)).collect();
    let has_glob = names.iter().any(|name| name.ends_with("*>>"));
    let is_named = |item: &PublicItem| {
        let line = item.to_string();
        let is_type =
            ["struct", "enum", "trait"].iter().any(|kind| line.contains(&format!("pub {kind} ")));
        let own_name = item.tokens().find_map(|token| match token {
            Token::Type(name) => Some(name.as_str()),
            _ => None,
        });
        has_glob || is_type && own_name.is_some_and(|name| names.contains(name))
    };
    let ancestors = |item| {
        std::iter::successors(Some(item), |item: &&PublicItem| {
            by_id.get(&item.parent_id()?).copied()
        })
    };
    let is_root =
        |item: &PublicItem| item.parent_id().is_none() && item.to_string().starts_with("pub mod ");
    items.iter().filter(|item| !is_root(item) && ancestors(item).any(is_named)).collect()
}

/// Each path starts at the library that users depend on, and keeps only its public `modules`: a
/// refactoring may change the others.
fn as_users_write_it(item: &PublicItem, modules: &BTreeSet<&str>) -> String {
    let (mut line, mut tokens) = (String::new(), item.tokens().peekable());
    let mut path = String::new();
    while let Some(token) = tokens.next() {
        let name = token.text();
        if !matches!(token, Token::Identifier(_))
            || tokens.next_if(|next| next.text() == "::").is_none()
        {
            line.extend([&std::mem::take(&mut path), name]);
        } else if path.is_empty() {
            let is_inner = |library: &&Library| library.reexports == Some(&name.replace('_', "-"));
            let outer = LIBRARIES.iter().find(is_inner);
            path = crate_name(outer.map_or(name, |library| library.package)) + "::";
        } else if modules.contains(&*format!("{path}{name}")) {
            path.extend([name, "::"]);
        }
    }
    line
}
