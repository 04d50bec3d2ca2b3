//! A check may cost only so much for its body's size, and a render only so much for its limits.
//!
//! Time is the thread's own, and is held against that of a plain template in the same process, so
//! neither the machine nor the fuzzer's instrumentation matters much.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use typed_prompt::{Prompt, Syntax, Template};

use crate::promises::{BODY_BYTES, LIMITS, OUTPUT_BYTES};

/// How many times as long as plain tags of the same size a check may take.
const CHECK_TIME_RATIO: u32 = 20;
/// The memory that a check may hold, for each byte of its body.
const CHECK_BYTES_RATIO: usize = 512;
/// Added to each body's size, for what any check costs and for the wording of its diagnostics.
const FIXED_BYTES: usize = 4 << 10;
/// How many times as long as an empty loop that reaches the step limit a render may take.
const RENDER_TIME_RATIO: u32 = 20;
/// The memory that a render may hold. Buffers grow by doubling, so the last can be half empty.
const RENDER_BYTES: usize = 8 * OUTPUT_BYTES;

/// What plain templates of one syntax cost.
pub struct Yardstick {
    check_of_largest_body: Duration,
    empty_loop: Duration,
}

impl Yardstick {
    pub fn measure<P: Prompt<Static = P>>(syntax: Syntax, data: &P) -> Self {
        let (tag, endless) = match syntax {
            Syntax::Jinja => ("{{ goal }}", "{% for _ in range(99999) %}{% endfor %}{{ goal }}"),
            Syntax::Go => ("{{.Goal}}", "{{range 99999}}{{end}}{{.Goal}}"),
            _ => ("<<.Goal>>", "<<range 99999>><<end>><<.Goal>>"),
        };
        let plain = tag.repeat(BODY_BYTES / tag.len());
        let endless = P::validate_with(endless, LIMITS).unwrap();
        Self {
            check_of_largest_body: least_time(|| drop(P::validate_with(&plain, LIMITS).unwrap())),
            empty_loop: least_time(|| drop(endless.render(data).unwrap_err())),
        }
    }

    /// Runs the check of `body`.
    pub fn check<T>(&self, body: &[u8], check: impl Fn() -> T) -> T {
        // What is inlined counts as part of the body, up to the limit.
        let text = String::from_utf8_lossy(body);
        let inlines =
            ["macro", "include", "template", "block"].iter().any(|tag| text.contains(tag));
        let size = FIXED_BYTES + if inlines { BODY_BYTES } else { body.len() };
        let plain = self.check_of_largest_body.mul_f64(size as f64 / BODY_BYTES as f64);
        within("the check", plain * CHECK_TIME_RATIO, size * CHECK_BYTES_RATIO, check)
    }

    /// Renders `template`, for the cost alone.
    pub fn render<P: Prompt<Static = P>>(&self, template: &Template<P>, data: &P) {
        let render = || template.render_into(data, &mut String::new()).is_ok();
        within("the render", self.empty_loop * RENDER_TIME_RATIO, RENDER_BYTES, render);
    }
}

fn within<T>(what: &str, time: Duration, bytes: usize, work: impl Fn() -> T) -> T {
    let (start, mut result) = (ThreadTime::now(), None);
    let held = allocation_counter::measure(|| result = Some(work())).bytes_max;
    // One slow run can be the machine's doing.
    if start.elapsed() > time {
        let taken = least_time(|| drop(black_box(work())));
        assert!(taken <= time, "{what} takes {taken:?}, and may take {time:?}");
    }
    assert!(held <= bytes as u64, "{what} holds {held} bytes, and may hold {bytes}");
    result.expect("the work was done")
}

fn least_time(work: impl Fn()) -> Duration {
    let once = |_| {
        let start = ThreadTime::now();
        work();
        start.elapsed()
    };
    (0..5).map(once).min().expect("there were runs")
}
