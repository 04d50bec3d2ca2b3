//! An operator edits a prompt while the program runs.
//!
//! `cargo run --example hot_reload --features watch` plays the operator in a temporary folder. Give
//! it a folder instead, and it follows your own edits to `greeting.tmpl` there until you stop it.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, process, thread};

use typed_prompt::{Overrides, Prompt, catalog};

#[derive(Prompt)]
#[prompt(source = "Hello, <<.Name>>.", trim)]
struct Greeting<'a> {
    #[prompt(required)]
    name: &'a str,
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What a run that starts now would see.
fn state(overrides: &Overrides) -> Result<String> {
    let prompter = overrides.snapshot();
    let text = prompter.render(&Greeting { name: "world" })?;
    let notices = prompter.notices().iter().map(|notice| format!("\n{notice}"));
    Ok(format!(
        "[{}] {text}{}",
        prompter.origin::<Greeting<'_>>().layer(),
        String::from_iter(notices)
    ))
}

/// Waits up to ten seconds for a change, and prints it.
fn show_next(overrides: &Overrides, shown: &mut String) -> Result<bool> {
    for _ in 0..200 {
        let now = state(overrides)?;
        if now != *shown {
            println!("{now}\n");
            *shown = now;
            return Ok(true);
        }
        thread::sleep(Duration::from_millis(50));
    }
    Ok(false)
}

fn main() -> Result<()> {
    let own_folder = env::args_os().nth(1).map(PathBuf::from);
    let folder = own_folder
        .clone()
        .unwrap_or_else(|| env::temp_dir().join(format!("hot-reload-{}", process::id())));
    let overrides =
        Overrides::builder(catalog![Greeting<'_>]).dir(&folder).env("APP_PROMPT").build()?;
    let mut shown = String::new();
    show_next(&overrides, &mut shown)?;
    if own_folder.is_some() {
        loop {
            show_next(&overrides, &mut shown)?;
        }
    }

    fs::create_dir(&folder)?;
    for edit in ["Good morning, <<.Name>>!", "Good evening, <<.Nmae>>!", "Good evening, <<.Name>>!"]
    {
        println!("The operator saves: {edit}");
        fs::write(folder.join("greeting.tmpl"), edit)?;
        if !show_next(&overrides, &mut shown)? {
            return Err("the edit was not picked up".into());
        }
    }
    Ok(fs::remove_dir_all(folder)?)
}
