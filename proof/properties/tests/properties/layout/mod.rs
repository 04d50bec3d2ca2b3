//! The shape of the source: prompt-core's floors import only downward, and no files of a crate or of
//! the page import each other in a circle.

mod imports;
mod modules;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use imports::{Graph, graph};

/// From the lowest.
const FLOORS: [&str; 8] =
    ["base", "types", "runtime", "syntax", "compile", "interpret", "editor", "dynamic"];

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

fn graph_of(src: &Path) -> Graph {
    let root = if src.join("lib.rs").exists() { "lib.rs" } else { "main.rs" };
    graph(root, &|file| fs::read_to_string(src.join(file)).ok())
}

fn upward_imports(graph: &Graph) -> Vec<String> {
    let floor =
        |file: &str| FLOORS.iter().position(|floor| file.split(['/', '.']).next() == Some(floor));
    let mut faults = Vec::new();
    for (file, imports) in graph.iter().filter(|(file, _)| *file != "lib.rs") {
        let Some(own) = floor(file) else {
            faults.push(format!("{file} is on no floor"));
            continue;
        };
        let upward = imports.iter().filter(|(other, _)| floor(other) > Some(own));
        faults.extend(upward.map(|(other, item)| format!("{file} takes `{item}` from {other}")));
    }
    faults
}

/// The shortest circle through each file that is on one, with the item behind each step.
fn circles(graph: &Graph) -> BTreeSet<String> {
    let through = |start: &String| {
        let (mut queue, mut seen) = (VecDeque::from([(start, Vec::new())]), BTreeSet::new());
        while let Some((file, steps)) = queue.pop_front() {
            for (next, item) in graph.get(file)?.iter().filter(|(next, _)| seen.insert(*next)) {
                let mut steps = [&steps[..], &[format!("{file} -[{item}]->")]].concat();
                if next == start {
                    let first = (0..steps.len()).min_by_key(|&at| &steps[at])?;
                    steps.rotate_left(first);
                    return Some(steps.join(" "));
                }
                queue.push_back((next, steps));
            }
        }
        None
    };
    graph.keys().filter_map(through).collect()
}

#[track_caller]
fn assert_none(what: &str, faults: Vec<String>) {
    assert!(faults.is_empty(), "{what}:\n{}", faults.join("\n"));
}

#[test]
fn no_floor_imports_from_above() {
    assert_none("upward imports", upward_imports(&graph_of(&checkout().join("prompt-core/src"))));
}

#[test]
fn no_crate_has_a_circle_of_files() {
    let folders =
        [checkout(), checkout().join("proof")].map(|folder| fs::read_dir(folder).unwrap());
    let packages = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let sources = packages.chain([checkout()]).map(|package| package.join("src"));
    let has_root = |src: &PathBuf| ["lib.rs", "main.rs"].iter().any(|root| src.join(root).exists());
    let sources = Vec::from_iter(sources.filter(has_root));
    assert!(sources.contains(&checkout().join("prompt-core/src")));
    let faults = sources.iter().flat_map(|src| {
        let name = src.strip_prefix(checkout()).unwrap().display();
        circles(&graph_of(src)).into_iter().map(move |circle| format!("{name}: {circle}"))
    });
    assert_none("circles", faults.collect());
}

#[test]
fn the_page_has_no_circle_of_modules() {
    let web = checkout().join("prompt-studio/web");
    let name = |path: &Path| path.strip_prefix(&web).unwrap().display().to_string();
    let (mut graph, mut pending) = (Graph::new(), vec![web.join("app.js")]);
    while let Some(file) = pending.pop() {
        let text = fs::read_to_string(&file).unwrap();
        // A JSDoc `@import` names only types, and does not end in a semicolon.
        let paths = text.lines().filter_map(|line| line.strip_suffix("';")?.rsplit_once(" from '"));
        let paths = paths.map(|(_, path)| file.with_file_name(path).canonicalize().unwrap());
        let mut imports = BTreeMap::new();
        for path in paths {
            imports.insert(name(&path), "import".to_owned());
            pending.extend((!graph.contains_key(&name(&path))).then_some(path));
        }
        graph.insert(name(&file), imports);
    }
    assert!(graph.len() > 30, "only {:?} were found", graph.keys());
    assert_none("circles", Vec::from_iter(circles(&graph)));
}

/// A crate in which `runtime/value.rs` uses `base/text.rs`, which has this text.
fn sample(text: &str) -> Graph {
    let text = format!("{text} pub struct Text;");
    let files = BTreeMap::from([
        ("lib.rs", "mod base; #[path = \"runtime/mod.rs\"] mod runtime; pub use runtime::Value;"),
        ("base/mod.rs", "mod text; pub use text::*;"),
        ("base/text.rs", &text),
        (
            "runtime/mod.rs",
            "mod other; mod value; pub use self::{other::Other, value::Kind as Value};",
        ),
        ("runtime/other.rs", "pub struct Other;"),
        ("runtime/value.rs", "use crate::base; pub struct Kind(base::Text);"),
    ]);
    graph("lib.rs", &|file| files.get(file).map(|text| text.to_string()))
}

#[test]
fn an_import_is_found_however_it_is_written() {
    for text in [
        "use crate::runtime::Value;",
        "use crate::{runtime::{self as up}}; fn f(_: up::Value) {}",
        "use super::super::runtime::*; fn f(_: Value) {}",
        "fn f() { assert!(crate::Value::new()); }",
        "mod inner { use super::super::super::Value; }",
        "pub use crate::Value; impl Value {}",
    ] {
        let graph = sample(text);
        let circle = "base/text.rs -[Kind]-> runtime/value.rs -[Text]->";
        assert_eq!(Vec::from_iter(circles(&graph)), [circle], "{text}");
        assert_eq!(upward_imports(&graph), ["base/text.rs takes `Kind` from runtime/value.rs"]);
    }
    let graph = sample("use crate::runtime::Other;");
    assert_eq!((circles(&graph).len(), upward_imports(&graph).len()), (0, 1));
}

#[test]
fn reexports_comments_and_unit_tests_are_no_imports() {
    for text in [
        "pub use crate::runtime::Value;",
        "/// [`crate::Value`]\nconst A: &str = \"crate::Value\";",
        "#[cfg(test)] mod tests { use crate::Value; }",
    ] {
        let graph = sample(text);
        assert!(circles(&graph).is_empty() && upward_imports(&graph).is_empty(), "{text}");
    }
}
