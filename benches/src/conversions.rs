//! Fields that must be converted, read once in each turn of a loop: time and memory at 20,000 items,
//! as multiples of those at 2,000. As a test it asserts only on memory.

use std::collections::{HashMap, HashSet};
use std::hint::black_box;

use cpu_time::ThreadTime;
use typed_prompt::{Prompt, Untrusted};

const SIZES: [usize; 2] = [2_000, 20_000];
const ROUNDS: usize = 21;
/// Linear is 10, and quadratic 100. Buffers that double can be half empty at one size.
const MAX_MEMORY_GROWTH: f64 = 25.0;
/// glibc maps fresh pages for the larger size on each call, which can triple its time.
const MAX_TIME_GROWTH: f64 = 50.0;

#[derive(Prompt)]
#[prompt(source = "<<range .Items>><<.>><<end>>")]
struct Inner {
    items: Vec<usize>,
}

fn compare<P: Prompt<Static = P>>(name: &str, data: [P; 2], is_timed: bool) {
    let template = P::validate(P::__SPEC.body).unwrap();
    let renders: [(&str, &dyn Fn(&P, &mut String)); 2] = [
        ("compiled", &P::render_into),
        ("override", &|data, out| template.render_into(data, out).unwrap()),
    ];
    for (path, render) in renders {
        let run = |data| render(data, black_box(&mut String::new()));
        let peaks = data.each_ref().map(|data| allocation_counter::measure(|| run(data)).bytes_max);
        let mut fastest = [f64::INFINITY; 2];
        for round in 0..if is_timed { 2 * ROUNDS } else { 2 } {
            let start = ThreadTime::now();
            run(&data[round % 2]);
            fastest[round % 2] = fastest[round % 2].min(start.elapsed().as_secs_f64());
        }
        let (memory, time) = (peaks[1] as f64 / peaks[0] as f64, fastest[1] / fastest[0]);
        println!("{name:<10} {path:<9} {memory:>6.1} {time:>6.1}");
        assert!(
            memory <= MAX_MEMORY_GROWTH && (!is_timed || time <= MAX_TIME_GROWTH),
            "{name}, {path}"
        );
    }
}

fn main() {
    let is_timed = std::env::args().any(|argument| argument == "--bench");
    println!("{:<20} {:>6} {:>6}", "", "memory", "time");
    macro_rules! cases {
        ($($name:ident: $(#[$reading:meta])? $type:ty = $make:expr, $body:literal;)+) => {$({
            #[derive(Prompt)]
            #[prompt(source = $body)]
            struct $name {
                count: usize,
                $(#[$reading])?
                field: $type,
            }
            let make: fn(Vec<usize>) -> $type = $make;
            let data = SIZES.map(|count| $name { count, field: make((0..count).collect()) });
            compare(stringify!($name), data, is_timed);
        })+};
    }
    cases! {
        Set: HashSet<usize> = HashSet::from_iter, "<<range .Count>><<or (index $.Field .) 0>><<end>>";
        Map: HashMap<String, usize> = |all| all.into_iter().map(|n| (n.to_string(), n)).collect(),
            "<<range .Count>><<range $.Field>><<.>><<break>><<end>><<end>>";
        Json: #[prompt(json)] Vec<usize> = |all| all, "<<range .Count>><<or (index $.Field .) 0>><<end>>";
        Shown: #[prompt(display)] String = |all| format!("{all:?}"), "<<range .Count>><<len $.Field>><<end>>";
        Nested: Inner = |items| Inner { items }, "<<range .Count>><<len $.Field>><<end>>";
        Fenced: Untrusted<Vec<usize>> = Untrusted, "<<range .Count>><<len $.Field>><<end>>";
    }
}
