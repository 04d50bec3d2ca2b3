//! What an editor asks on each key, beside one `validate` of the same text.

use std::hint::black_box;
use std::time::Instant;

use prompt_core::editor::Document;
use typed_prompt::__tooling::declaration;
use typed_prompt::{DynamicPrompt, Limits, Syntax};

const TEMPLATES: [(Syntax, &str, &str); 2] = [
    (Syntax::Angle, include_str!("../templates/system.tmpl"), "<<."),
    (Syntax::Jinja, include_str!("../templates/system.j2"), "{{ "),
];

// Only the prompt of 15 KB is used here.
#[allow(dead_code)]
mod prompts;

fn main() {
    let is_timed = std::env::args().any(|argument| argument == "--bench");
    let schema = typed_prompt::catalog![prompts::System].get("system").unwrap().json_schema();
    for (syntax, template, opening) in TEMPLATES {
        let prompt = DynamicPrompt::from_json_schema("p", schema.to_string(), syntax).unwrap();
        let mut first = None;
        for copies in [1, ((1 << 20) - 100) / template.len()] {
            let text = template.repeat(copies);
            // The cursor is at the end, where the most comes before it.
            let typing = format!("{text}{opening}");
            let mistaken =
                format!("{typing}Nope{}", if syntax == Syntax::Jinja { "}}" } else { ">>" });
            let with = |text: &str, work: &dyn Fn(Document<'_>)| {
                declaration(&prompt)
                    .with_spec(|spec| work(Document::new(spec, Limits::new(), text)));
            };
            let tasks: [&dyn Fn(); 4] = [
                &|| drop(black_box(prompt.validate(&text).unwrap())),
                &|| with(&text, &|all| assert!(all.problems().is_empty())),
                &|| with(&mistaken, &|all| assert!(!all.problems().is_empty())),
                &|| {
                    with(&typing, &|all| {
                        assert!(all.complete(typing.len()).unwrap().items.len() >= 18)
                    })
                },
            ];
            let times = medians(tasks, if is_timed { 2000 / copies } else { 1 });
            let small = *first.get_or_insert(times);
            println!("{}, {} bytes", syntax.as_str(), text.len());
            let names = ["validate", "diagnostics", "with a mistake", "completion"];
            for ((name, time), small) in names.into_iter().zip(times).zip(small) {
                let (ratio, growth) = (time / times[0], time / small / copies as f64);
                println!(
                    "  {name:15} {time:9.1} µs, {ratio:.2} validates, {growth:.2} for each byte"
                );
            }
        }
    }
}

/// In microseconds. The tasks take turns, so that noise falls on all alike.
fn medians<const N: usize>(tasks: [&dyn Fn(); N], rounds: usize) -> [f64; N] {
    let mut times = tasks.map(|_| Vec::new());
    for _ in 0..rounds {
        for (task, times) in tasks.iter().zip(&mut times) {
            let start = Instant::now();
            task();
            times.push(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1)
}
