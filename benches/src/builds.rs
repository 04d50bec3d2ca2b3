//! What a user waits for in a build, beside askama.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const ROUNDS: usize = 5;
const PROMPTS: usize = 40;
const VALUES: usize = 40;

struct Engine {
    name: &'static str,
    dependency: String,
    /// The attributes of a prompt, with `FILE` for its template's name.
    attributes: &'static str,
    /// The attributes of a struct in a list.
    item_attributes: &'static str,
    render: &'static str,
    /// A tag, with `NAME` for the field that it prints.
    value: &'static str,
    list: &'static str,
}

fn engines() -> [Engine; 3] {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let askama = |name, dependency: &str| Engine {
        name,
        dependency: dependency.to_owned(),
        attributes: "#[derive(askama::Template)] #[template(path = \"FILE\", escape = \"none\")]",
        item_attributes: "",
        render: "askama::Template::render(prompt).unwrap()",
        value: "{{ NAME }}",
        list: "{% for item in items %}- {{ item.id }}: {{ item.title }}\n{% endfor %}",
    };
    [
        Engine {
            name: "typed-prompt",
            dependency: format!(
                "typed-prompt = {{ path = {checkout:?}, default-features = false }}"
            ),
            attributes: "#[derive(typed_prompt::Prompt)] #[prompt(path = \"templates/FILE\")]",
            item_attributes: "#[derive(typed_prompt::PromptData)]",
            render: "typed_prompt::Prompt::render(prompt)",
            value: "<<.NAME>>",
            list: "<<range .Items>>- <<.Id>>: <<.Title>>\n<<end>>",
        },
        askama("askama", "askama = \"0.16\""),
        askama(
            "askama-least",
            "askama = { version = \"0.16\", default-features = false, features = [\"derive\", \"std\"] }",
        ),
    ]
}

/// 13 KB with 40 values and a loop. No two prompts share a piece of text, or the compiler could
/// merge their code.
fn template(engine: &Engine, number: usize) -> String {
    let prose = "Read the record, compare it with the plan, and say what differs. ".repeat(5);
    let mut text = String::new();
    for value in 0..VALUES {
        let tag = engine.value.replace("NAME", &format!("part_{value}"));
        let length = 290 + (number * 7 + value * 13) % 30;
        writeln!(text, "{number}.{value} {}\n{tag}", &prose[..length]).unwrap();
    }
    text + engine.list
}

fn write_crate(engine: &Engine, prompts: usize) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(engine.name);
    for folder in ["src", "templates"] {
        fs::create_dir_all(root.join(folder)).unwrap();
    }
    let package = "[package]\nname = \"app\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]";
    fs::write(root.join("Cargo.toml"), format!("{package}\n{}\n", engine.dependency)).unwrap();
    fs::write(root.join("Cargo.lock"), include_str!("../Cargo.lock")).unwrap();
    let parts = String::from_iter((0..VALUES).map(|field| format!("part_{field}: String, ")));
    let mut source =
        format!("{} pub struct Item {{ id: i64, title: String }}\n", engine.item_attributes);
    for number in 0..prompts {
        let (file, render) = (format!("{number}.txt"), engine.render);
        fs::write(root.join("templates").join(&file), template(engine, number)).unwrap();
        let attributes = engine.attributes.replace("FILE", &file);
        writeln!(source, "{attributes}\npub struct P{number} {{ {parts}items: Vec<Item> }}")
            .unwrap();
        writeln!(source, "pub fn render{number}(prompt: &P{number}) -> String {{ {render} }}")
            .unwrap();
    }
    fs::write(root.join("src/lib.rs"), source).unwrap();
    root
}

fn processor_seconds_of_children() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    (usage.user_time() + usage.system_time()).num_milliseconds() as f64 / 1000.0
}

/// The processor's seconds for one run of cargo, which must print `expected`.
fn cargo(root: &Path, arguments: &[&str], expected: &str) -> f64 {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments).args(["--offline", "--color=never", "--target-dir=target"]);
    let start = processor_seconds_of_children();
    let output = command.current_dir(root).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(log.contains(" app v") && log.contains(expected), "{log}");
    processor_seconds_of_children() - start
}

fn is_wanted(title: &str) -> bool {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    filter.is_none_or(|filter| title.contains(&filter))
}

/// The engines take turns, so that a slow minute costs each the same.
fn compare(title: &str, prompts: usize, run: impl Fn(&Path, &Engine) -> f64) {
    if !is_wanted(title) {
        return;
    }
    let engines = engines();
    let roots = engines.each_ref().map(|engine| write_crate(engine, prompts));
    let mut times = engines.each_ref().map(|_| Vec::new());
    // The first round builds the dependencies and fills caches, and does not count.
    for _ in 0..=ROUNDS {
        for ((root, engine), times) in roots.iter().zip(&engines).zip(&mut times) {
            times.push(run(root, engine));
        }
    }
    let medians =
        times.map(|mut times| *times[1..].select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    println!("{title}");
    for (engine, median) in engines.iter().zip(medians) {
        println!("  {:<14} {median:>6.2} s {:>6.2}", engine.name, medians[0] / median);
    }
}

fn remove(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
}

fn edit_one_template(root: &Path) {
    let file = root.join("templates/0.txt");
    fs::write(&file, format!("Edited. {}", fs::read_to_string(&file).unwrap())).unwrap();
}

/// There is no peer here: askama leaves each name to rustc, which takes minutes over so many.
fn fail_on_unknown_names() {
    let title = "failing on unknown names";
    if !is_wanted(title) {
        return;
    }
    let [ours, ..] = engines();
    let root = write_crate(&ours, 1);
    cargo(&root, &["check"], "Finished");
    println!("{title}");
    for names in [50, 500, 5000] {
        let tags = String::from_iter((0..names).map(|name| format!("<<.unknown_{name}>>\n")));
        fs::write(root.join("templates/0.txt"), template(&ours, 0) + &tags).unwrap();
        println!("  {names:<14} {:>6.2} s", cargo(&root, &["check"], "no field `unknown_0`"));
    }
}

fn main() {
    compare("cold check of one prompt", 1, |root, _| {
        remove(&root.join("target"));
        cargo(root, &["check"], "Finished")
    });
    compare(&format!("first check of {PROMPTS} prompts"), PROMPTS, |root, _| {
        edit_one_template(root);
        remove(&root.join("target/debug/incremental"));
        cargo(root, &["check"], "Finished")
    });
    compare(&format!("check after an edit to one of {PROMPTS} prompts"), PROMPTS, |root, _| {
        edit_one_template(root);
        cargo(root, &["check"], "Finished")
    });
    compare(&format!("release build of {PROMPTS} prompts"), PROMPTS, |root, _| {
        edit_one_template(root);
        cargo(root, &["build", "--release"], "Finished")
    });
    fail_on_unknown_names();
}
