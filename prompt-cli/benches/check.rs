//! Checks 1,000 and then 10,000 overrides of 15 KB, in folders and in SQLite, with the real binary.
//!
//! `cargo bench -p prompt-cli`. Peak memory is read from /proc, so it is shown on Linux only.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use typed_prompt::{Overrides, Prompt, PromptData, catalog};
use typed_prompt_store::{Change, Store};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SIZES: [usize; 2] = [1_000, 10_000];
const BODY_BYTES: usize = 15_000;
const RUNS: usize = 5;

#[derive(PromptData)]
struct Task {
    title: String,
    is_done: bool,
}

#[derive(Prompt)]
#[prompt(source = "<<.Goal>><<range .Tasks>><<.Title>><<end>>")]
struct Plan {
    goal: String,
    tasks: Vec<Task>,
}

/// Every body differs, so that no cache can help.
fn body(number: usize) -> String {
    let section = format!(
        "{}\nGoal: <<upper .Goal>>\n<<range .Tasks>><<if not .IsDone>>- <<.Title>>\n<<end>><<end>>\n",
        "Work step by step, and say what you did. ".repeat(10)
    );
    let mut body = format!("Override {number}\n{}", section.repeat(BODY_BYTES / section.len()));
    body += &" ".repeat(BODY_BYTES.saturating_sub(body.len()));
    body
}

fn command(folder: &Path, args: &[String]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_typed-prompt"));
    command.arg("check").args(args).current_dir(folder);
    command
}

fn best_time(folder: &Path, args: &[String], size: usize) -> Result<Duration> {
    let mut best = Duration::MAX;
    for _ in 0..RUNS {
        let start = Instant::now();
        let output = command(folder, args).output()?;
        best = best.min(start.elapsed());
        let expected = format!("checked {size} templates: 0 errors, 0 warnings\n");
        assert_eq!(String::from_utf8(output.stdout)?, expected);
    }
    Ok(best)
}

/// In a run of its own, because watching the process slows it.
fn peak_kib(folder: &Path, args: &[String]) -> Result<Option<u64>> {
    let mut child = command(folder, args).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let mut peak = None;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = line.and_then(|line| line.trim_end_matches("kB").trim().parse().ok()).or(peak);
        thread::sleep(Duration::from_millis(1));
    }
    Ok(peak)
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let overrides = Overrides::builder(catalog![Plan]).build()?;
    fs::write(folder.join("prompts.lock.json"), overrides.catalog().manifest())?;
    let url = format!("sqlite:{}", folder.join("app.db").display());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;

    println!("source    overrides   time (ms)   ratio   peak memory (MiB)");
    let (mut saved, mut first) = (0, [None; 2]);
    for size in SIZES {
        let store = runtime.block_on(Store::open(&url))?;
        for number in saved..size {
            let (user, body) = (number.to_string(), body(number));
            runtime.block_on(store.save(&overrides, Change::new(&user, "plan"), &body))?;
            fs::create_dir(folder.join(&user))?;
            fs::write(folder.join(&user).join("plan.tmpl"), body)?;
        }
        runtime.block_on(store.close());
        saved = size;

        let sources = [
            ("database", vec!["--database".to_owned(), url.clone()]),
            ("folders", Vec::from_iter((0..size).map(|number| number.to_string()))),
        ];
        for ((source, args), first) in sources.iter().zip(&mut first) {
            let time = best_time(folder, args, size)?;
            let ratio = time.div_duration_f64(*first.get_or_insert(time));
            let peak = peak_kib(folder, args)?
                .map_or("unknown".to_owned(), |kib| format!("{:.1}", kib as f64 / 1024.0));
            println!("{source:8}  {size:9}  {:10}  {ratio:6.1}   {peak}", time.as_millis());
        }
    }
    Ok(())
}
