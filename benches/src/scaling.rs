//! Time and memory at ten and a hundred times the data and the body.
//!
//! As a test it runs each case once, and asserts only on memory, which does not depend on the
//! machine.

#[allow(dead_code, reason = "only the lists are scaled")]
mod prompts;

use std::hint::black_box;
use std::time::Instant;

use prompts::{Lists, lists_of};
use serde_json::json;
use typed_prompt::{DynamicPrompt, Limits, Prompt, Syntax, catalog};

const SCALES: [usize; 3] = [1, 10, 100];
const ROUNDS: usize = 21;
/// Buffers that double can be half empty at one scale and full at another.
const MAX_MEMORY_GROWTH: f64 = 2.5;

type Work = Box<dyn Fn()>;

fn limits() -> Limits {
    Limits::new().body_bytes(16 << 20)
}

fn lists_prompt(syntax: Syntax) -> DynamicPrompt {
    let schema = catalog![Lists].get("lists").unwrap().json_schema();
    DynamicPrompt::from_json_schema("lists", schema.to_string(), syntax).unwrap()
}

fn validate(syntax: Syntax, body: String, is_valid: bool) -> Work {
    let prompt = lists_prompt(syntax);
    Box::new(move || {
        let outcome = prompt.validate_with(&body, limits()).map_err(|error| error.to_string());
        assert_eq!(outcome.is_ok(), is_valid, "{:?}", outcome.err());
    })
}

/// `part` 200 times for each unit of `scale`, with `#` replaced by a running number.
fn numbered(part: &str, scale: usize) -> String {
    (0..200 * scale).map(|number| part.replace('#', &number.to_string())).collect()
}

fn cases(scale: usize) -> Vec<(&'static str, Work)> {
    let angle = include_str!("../templates/lists.tmpl");
    let jinja = include_str!("../templates/lists.j2");
    let render = |body: &str, limits: Limits, records: usize, fits: bool| -> Work {
        let (custom, data) = (Lists::validate_with(body, limits).unwrap(), lists_of(records));
        Box::new(move || assert_eq!(black_box(custom.render(&data)).is_ok(), fits))
    };
    let render_json = |id: serde_json::Value, fits: bool| -> Work {
        let mut data = serde_json::to_value(lists_of(20 * scale)).unwrap();
        data["planned"].as_array_mut().unwrap().iter_mut().for_each(|step| step["id"] = id.clone());
        let custom = lists_prompt(Syntax::Angle).validate(angle).unwrap();
        Box::new(move || assert_eq!(black_box(custom.render(&data)).is_ok(), fits))
    };
    let data = lists_of(20 * scale);
    let most_output = limits().output_bytes(Prompt::render(&data).len() - 100);
    let refused = |syntax, body| validate(syntax, body, false);
    vec![
        ("data: compiled", Box::new(move || drop(black_box(Prompt::render(&data))))),
        ("data: override", render(angle, limits(), 20 * scale, true)),
        ("data: override, over the limit", render(angle, most_output, 20 * scale, false)),
        ("data: JSON", render_json(json!(7), true)),
        ("data: JSON, many mistakes", render_json(json!("seven"), false)),
        ("body: render", render(&angle.repeat(4 * scale), limits(), 2, true)),
        ("body: validate", validate(Syntax::Angle, angle.repeat(4 * scale), true)),
        ("body: validate Jinja", validate(Syntax::Jinja, jinja.repeat(4 * scale), true)),
        (
            "body: variables",
            validate(Syntax::Angle, numbered("<<$v# := .Goal.Id>><<$v#>>\n", scale), true),
        ),
        (
            "body: Jinja variables",
            validate(Syntax::Jinja, numbered("{% set v# = goal.id %}{{ v# }}\n", scale), true),
        ),
        (
            "body: one mistake, at the end",
            refused(Syntax::Angle, angle.repeat(4 * scale) + "<<.Gaol>>"),
        ),
        (
            "body: unknown names, one line",
            refused(Syntax::Angle, numbered("<<.Goal.No#>> ", scale)),
        ),
        ("body: unknown names, Jinja", refused(Syntax::Jinja, numbered("{{ no# }}\n", scale))),
        ("body: unclosed tags", refused(Syntax::Angle, numbered("<<.Goal.Id and #\n", scale))),
    ]
}

/// The scales take turns of equal size, so that a slow moment costs each the same.
fn median_seconds(works: [&Work; 3]) -> [f64; 3] {
    let mut times = [[0.0; ROUNDS]; 3];
    for round in 0..ROUNDS {
        for ((work, scale), times) in works.iter().zip(SCALES).zip(&mut times) {
            let (calls, start) = (SCALES[2] / scale, Instant::now());
            (0..calls).for_each(|_| work());
            times[round] = start.elapsed().as_secs_f64() / calls as f64;
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1)
}

fn main() {
    let is_timed = std::env::args().any(|argument| argument == "--bench");
    let scaled = SCALES.map(cases);
    println!("{:<32} {:>16} {:>16}", "times the first scale", "memory", "time");
    for (case, (name, _)) in scaled[0].iter().enumerate() {
        let works = scaled.each_ref().map(|cases| &cases[case].1);
        let peaks = works.map(|work| {
            // A prompt sizes its buffer by its recent outputs, which were of another scale.
            (0..if name.ends_with("compiled") { 10 } else { 1 }).for_each(|_| work());
            allocation_counter::measure(work).bytes_max as f64
        });
        print!("{name:<32} {:>8.1}{:>8.1}", peaks[1] / peaks[0], peaks[2] / peaks[0]);
        if is_timed {
            let times = median_seconds(works);
            print!(" {:>8.1}{:>8.1}", times[1] / times[0], times[2] / times[0]);
        }
        println!();
        for (peak, scale) in peaks.into_iter().zip(SCALES) {
            assert!(peak <= MAX_MEMORY_GROWTH * peaks[0] * scale as f64, "{name} at {scale}");
        }
    }
}
