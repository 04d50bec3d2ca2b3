//! The bodies of up to 1 MiB that are costliest to check. Each may take five times as long as a
//! body of plain tags in its syntax, and 256 MiB, whether it passes or is refused.
//!
//! As a test the bodies are smaller, and it asserts only on memory.

use std::collections::BTreeMap;

use cpu_time::ThreadTime;
use typed_prompt::{Limits, Prompt, PromptData};

const MAX_TIME_RATIO: f64 = 5.0;
const MAX_MEMORY_PER_BYTE: f64 = 256.0;

#[derive(PromptData)]
struct Task {
    title: String,
    owner: Option<String>,
}

macro_rules! prompts {
    ($($name:ident $syntax:literal),+) => {$(
        #[derive(Prompt)]
        #[prompt(syntax = $syntax, source = "-", allow_unused)]
        struct $name {
            a: String,
            o: Option<String>,
            tasks: Vec<Task>,
            env: BTreeMap<String, u8>,
            data: serde_json::Value,
        }
    )+};
}
prompts!(Angle "angle", Jinja "jinja");

/// A name, a start, a part that is repeated to fill the body, and an end. In the part, `#` is the
/// number of the turn and `^` that of the turn before.
type Case = (&'static str, String, String, String);

fn case(name: &'static str, start: &str, part: &str, end: &str) -> Case {
    (name, start.to_owned(), part.to_owned(), end.to_owned())
}

fn numbered(part: &str, turns: usize) -> String {
    (1..=turns).map(|turn| nth(part, turn)).collect()
}

fn nth(part: &str, turn: usize) -> String {
    part.replace('#', &turn.to_string()).replace('^', &(turn - 1).to_string())
}

fn body((_, start, part, end): &Case, size: usize) -> String {
    let mut body = start.clone();
    for next in (1..).map(|turn| nth(part, turn)) {
        if body.len() + next.len() + end.len() > size {
            break;
        }
        body += &next;
    }
    body + end
}

#[rustfmt::skip]
fn angle_cases(size: usize) -> Vec<Case> {
    let doubling = numbered(r##"<<define "t#">><<template "t^" .>><<template "t^" .>><<end>>"##, 40);
    vec![
        case("plain tags", "", "<<.A>>", ""),
        case("distinct calls", "", "<<add # 1 | print | upper>>", ""),
        case("unknown fields", "", "<<.B#>>", ""),
        case("variables", "", "<<$v# := .A>>", ""),
        case("guards", "", "<<if and .O .A .Tasks>><<.O>><<end>>", ""),
        case("many guards at once", "<<if and", " .Data.k#", ">><<end>>"),
        case("assignments in branches", &numbered("<<$v# := 1>>", size / 200), "<<if .A>><<$v1 = #>><<end>>", ""),
        case("assignments in loops", &numbered("<<$v# := 1>>", size / 200), "<<range .Tasks>><<$v1 = #>><<end>>", ""),
        case("a chain of branches", "<<if .A>>", r##"<<else if eq .A "#">>"##, "<<end>>"),
        case("arguments", "<<print", " 1", ">>"),
        case("verbs", r#"<<printf ""#, "%[1]v", r#"" 1>>"#),
        case("doubling templates", &format!(r#"<<define "t0">><<.A>><<end>>{doubling}"#), r#"<<template "t40" .>>"#, ""),
        case("openers", "", "<<", ""),
        case("look-alikes", "", "{{ b }}{a}<<b>>", ""),
    ]
}

#[rustfmt::skip]
fn jinja_cases(size: usize) -> Vec<Case> {
    let long_name = format!("{{% set l = [data]|selectattr('{}') %}}", "k".repeat(size / 5));
    let nested = format!("{{% set t = '{}' %}}{{% set p = ({}) %}}{{% set q = ({}) %}}", "x".repeat(2000), "t,".repeat(30), "p,".repeat(30));
    let doubling = numbered("{% macro m#() %}{{ m^() }}{{ m^() }}{% endmacro %}", 40);
    let namespace = format!("{{% set n = namespace({}) %}}", numbered("v#=0,", 1000));
    let dict = format!("{{% set d = {{{}}} %}}", numbered("'k#':1,", 500));
    let loops = "{% for t in tasks %}".repeat(20) + "{% set n.v1 = n.v2 %}" + &"{% endfor %}".repeat(20);
    vec![
        case("plain tags", "", "{{a}}", ""),
        case("distinct calls", "", "{{(#+1)|string|upper}}", ""),
        case("unknown fields", "", "{{b#}}", ""),
        case("variables", "", "{%set v#=a%}", ""),
        case("filters on lists", "", "{{tasks|selectattr('owner')|sort(attribute='title')|map(attribute='owner')|join}}", ""),
        case("chains of filters", "", &format!("{{{{[#]{}|join}}}}", "|sort|unique".repeat(14)), ""),
        case("methods", "", "{{a.join(env.keys())}}{{env.values()|sum}}", ""),
        case("a long attribute name", &long_name, "{{l|join}}", ""),
        case("nested tuples", &nested, &format!("{{%set l=[{}]%}}", "q,".repeat(1000)), ""),
        case("one long list", "{%set l=[", "#,", "]%}"),
        case("short lists", "", "{%set l=[[a],[#]]%}", ""),
        case("chained comparisons", "", &format!("{{{{#{}}}}}", "<1".repeat(25)), ""),
        case("a wide dict", &dict, "{{d.k500}}{%set e=d if a else {'k':#}%}", ""),
        case("a wide namespace", &namespace, "{%for t in tasks%}{%set n.v1=#%}{%endfor%}", ""),
        case("a namespace in nested loops", &namespace, &loops, ""),
        case("sets in branches", &numbered("{%set v#=1%}", size / 200), "{%if a%}{%set v1=#%}{%endif%}", ""),
        case("doubling macros", &format!("{{% macro m0() %}}{{{{a}}}}{{% endmacro %}}{doubling}"), "{{m40()}}", ""),
        case("uncalled macros", "", "{%macro m#(x)%}{{x}}{%endmacro%}", ""),
        case("blocks", "", "{%block b#%}{{a}}{%endblock%}", ""),
        case("bad tags", "", "{{)}}", ""),
    ]
}

/// Prints a row for each case, and returns the worst time against the first case's and the most
/// bytes allocated.
fn measure<P: Prompt>(cases: &[Case], size: usize, tries: usize) -> (f64, u64) {
    let limits = Limits::new().body_bytes(size);
    let seconds = |body: &str| {
        let start = ThreadTime::now();
        drop(P::validate_with(body, limits));
        start.elapsed().as_secs_f64()
    };
    let plain = body(&cases[0], size);
    assert!(P::validate_with(&plain, limits).is_ok());
    let (mut worst_time, mut worst_memory) = (0f64, 0);
    for case in cases {
        let (body, mut verdict) = (body(case, size), "passes");
        let allocated = allocation_counter::measure(|| {
            if let Err(error) = P::validate_with(&body, limits) {
                verdict = error.kind().as_str();
            }
        });
        let pairs = Vec::from_iter((0..tries).map(|_| [seconds(&body), seconds(&plain)]));
        let [ours, plain] =
            [0, 1].map(|at| pairs.iter().fold(f64::MAX, |min, pair| min.min(pair[at])));
        let (time, memory) = (ours / plain, allocated.bytes_max);
        println!(
            "{time:>5.1} {:>5.0} ms {:>4} MiB  {}: {verdict}",
            ours * 1e3,
            memory >> 20,
            case.0
        );
        (worst_time, worst_memory) = (worst_time.max(time), worst_memory.max(memory));
    }
    (worst_time, worst_memory)
}

fn main() {
    let is_timed = std::env::args().any(|argument| argument == "--bench");
    let (size, tries) = if is_timed { (1 << 20, 3) } else { (1 << 17, 1) };
    let worst = [
        measure::<Angle>(&angle_cases(size), size, tries),
        measure::<Jinja>(&jinja_cases(size), size, tries),
    ];
    for (time, memory) in worst {
        assert!(memory as f64 <= MAX_MEMORY_PER_BYTE * size as f64, "{memory} bytes");
        assert!(!is_timed || time <= MAX_TIME_RATIO, "{time:.1} times plain tags");
    }
}
