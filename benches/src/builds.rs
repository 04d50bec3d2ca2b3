//! What a user waits for in `cargo check`, beside askama.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const COLD_ROUNDS: usize = 5;
const WARM_ROUNDS: usize = 15;
const PROMPTS: usize = 40;

struct Engine {
    name: &'static str,
    dependency: String,
    /// The attributes of a struct, with `FILE` for its template's name.
    attributes: &'static str,
    render: &'static str,
    template: &'static str,
}

fn engines() -> [Engine; 3] {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let askama = |name, dependency: &str| Engine {
        name,
        dependency: dependency.to_owned(),
        attributes: "#[derive(askama::Template)] #[template(path = \"FILE\", escape = \"none\")]",
        render: "askama::Template::render(prompt).unwrap()",
        template: include_str!("../templates/system.askama"),
    };
    [
        Engine {
            name: "typed-prompt",
            dependency: format!(
                "typed-prompt = {{ path = {checkout:?}, default-features = false }}"
            ),
            attributes: "#[derive(typed_prompt::Prompt)] #[prompt(path = \"templates/FILE\")]",
            render: "typed_prompt::Prompt::render(prompt)",
            template: include_str!("../templates/system.tmpl"),
        },
        askama("askama", "askama = \"0.16\""),
        askama(
            "askama-least",
            "askama = { version = \"0.16\", default-features = false, features = [\"derive\", \"std\"] }",
        ),
    ]
}

/// The fields of the benchmark's 15 KB prompt, in braces.
fn fields() -> &'static str {
    let source = include_str!("prompts.rs").split_once("pub struct System ").unwrap().1;
    &source[..=source.find('}').unwrap()]
}

fn write_crate(engine: &Engine, prompts: usize) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}-{prompts}", engine.name));
    for folder in ["src", "templates"] {
        fs::create_dir_all(root.join(folder)).unwrap();
    }
    let package = "[package]\nname = \"app\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]";
    fs::write(root.join("Cargo.toml"), format!("{package}\n{}\n", engine.dependency)).unwrap();
    fs::write(root.join("Cargo.lock"), include_str!("../Cargo.lock")).unwrap();
    let mut source = String::new();
    for number in 0..prompts {
        let (file, render) = (format!("{number}.txt"), engine.render);
        fs::write(root.join("templates").join(&file), format!("{number}. {}", engine.template))
            .unwrap();
        let attributes = engine.attributes.replace("FILE", &file);
        writeln!(source, "{attributes}\npub struct P{number} {}", fields()).unwrap();
        writeln!(source, "pub fn render{number}(prompt: &P{number}) -> String {{ {render} }}")
            .unwrap();
    }
    fs::write(root.join("src/lib.rs"), source).unwrap();
    root
}

/// Seconds for one `cargo check`, which must have had the crate to check.
fn check(root: &Path) -> f64 {
    let mut command = Command::new(env!("CARGO"));
    command.args(["check", "--offline", "--color=never", "--target-dir=target"]).current_dir(root);
    let start = Instant::now();
    let output = command.output().unwrap();
    let (seconds, log) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && log.contains("Checking app"), "{log}");
    seconds
}

/// The engines take turns, so that a slow minute costs each the same.
fn compare(title: &str, prompts: usize, rounds: usize, prepare: impl Fn(&Path, usize)) {
    let engines = engines();
    let roots = engines.each_ref().map(|engine| write_crate(engine, prompts));
    let mut times = engines.each_ref().map(|_| Vec::new());
    // The first round fills caches, and does not count.
    for round in 0..=rounds {
        for (root, times) in roots.iter().zip(&mut times) {
            prepare(root, round);
            times.push(check(root));
        }
    }
    let medians =
        times.map(|mut times| *times[1..].select_nth_unstable_by(rounds / 2, f64::total_cmp).1);
    println!("{title}");
    for (engine, median) in engines.iter().zip(medians) {
        println!("  {:<14} {median:>6.2} s {:>6.2}", engine.name, median / medians[0]);
    }
}

fn main() {
    compare("cold check of one prompt", 1, COLD_ROUNDS, |root, _| {
        if root.join("target").exists() {
            fs::remove_dir_all(root.join("target")).unwrap();
        }
    });
    compare("check of 40 prompts after an edit to one", PROMPTS, WARM_ROUNDS, |root, round| {
        let file = root.join("templates/7.txt");
        let body = fs::read_to_string(&file).unwrap();
        fs::write(&file, format!("Edit {round}.\n{body}")).unwrap();
    });
}
