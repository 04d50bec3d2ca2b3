//! `#[typed_prompt::functions]`: the signatures, and what a call does with its arguments.

use typed_prompt::__private::{Out, Record, Scratch, Shape, Style, Value};
use typed_prompt::{Limits, Prompt, Untrusted};

struct Helpers;

#[typed_prompt::functions]
impl Helpers {
    const MARK: &str = { "#" };

    /// Puts a number before each line.
    pub(crate) fn numbered(text: &str, mut from: u8) -> String {
        from = from.min(250);
        text.lines().zip(from..).map(|(line, at)| format!("{}{at} {line};", Self::MARK)).collect()
    }

    #[cfg(any())]
    fn left_out() -> Missing {}

    const fn clamped(small: i8, unsigned: usize, ratio: f32) -> (i8, usize, f32) {
        (small, unsigned, ratio)
    }

    fn longest<'t>(texts: &[&'t str], fallback: Option<&'t str>) -> Option<&'t str> {
        texts.iter().copied().max_by_key(|text| text.len()).or(fallback)
    }

    fn heading(Untrusted(page): Untrusted<&str>) -> Option<&str> {
        page.lines().next()
    }

    fn is_html(pages: Vec<Untrusted<String>>) -> bool {
        pages.iter().any(|page| page.0.starts_with('<'))
    }

    fn kind(value: &serde_json::Value) -> &'static str {
        if value.is_array() { "list" } else { "other" }
    }

    fn padding(width: usize) -> String {
        " ".repeat(width.min(100_000))
    }
}

#[derive(Prompt)]
#[prompt(source = "-", functions = Helpers)]
struct Calling;

fn call(name: &str, arguments: &[Value<'_>], scratch: &Scratch) -> String {
    let index = Calling::__SPEC.functions.iter().position(|function| function.name == name);
    let mut text = String::new();
    let mut out = Out::new(&mut text);
    out.print(Calling.call(index.unwrap(), arguments, scratch), Style::Go, scratch);
    out.finish();
    text
}

#[test]
fn signatures_come_from_the_rust_functions() {
    let functions = Calling::__SPEC.functions;
    let signature = |at: usize| {
        let names = Vec::from_iter(functions[at].parameters.iter().map(|each| each.name));
        format!("{}({})", functions[at].name, names.join(", "))
    };
    assert_eq!(
        [0, 1, 3].map(signature),
        ["numbered(text, from)", "clamped(small, unsigned, ratio)", "heading(page)"]
    );
    assert_eq!(functions[0].description, "Puts a number before each line.");
    assert!(matches!(functions[2].parameters[0].shape, Shape::List(Shape::Text)));
    assert!(matches!(functions[2].result, Shape::Optional(Shape::Text)));
    assert!(matches!(functions[3].result, Shape::Optional(Shape::Untrusted(_))));
    assert!(matches!(functions[4].result, Shape::Bool));
}

#[test]
fn arguments_are_converted_and_clamped() {
    use Value::{Int, Text};
    let scratch = &Scratch::unlimited();
    assert_eq!(call("numbered", &[Text("a\nb"), Int(9)], scratch), "#9 a;#10 b;");
    assert_eq!(call("clamped", &[Int(-300), Int(-1), Int(2)], scratch), "[-128,0,2.0]");
    let huge = Value::integer(false, u128::MAX);
    assert_eq!(
        call("clamped", &[huge, huge, Value::Float(0.5)], scratch),
        format!("[127,{},0.5]", usize::MAX)
    );
    assert_eq!(call("longest", &[scratch.list([Text("a"), Text("bc")])], scratch), "bc");
    assert_eq!(call("longest", &[scratch.list([]), Text("none")], scratch), "none");
    assert_eq!(call("kind", &[scratch.list([Int(1)])], scratch), "list");
}

#[test]
fn what_is_made_from_untrusted_text_is_fenced() {
    let (scratch, page) = (&Scratch::unlimited(), Value::Untrusted("<h1>\nrest"));
    let heading = call("heading", &[page], scratch);
    assert!(heading.starts_with("[EXTERNAL_DATA:") && heading.contains("]\n<h1>\n[/"), "{heading}");
    assert_eq!(call("heading", &[Value::Untrusted("")], scratch), "");
    assert_eq!(call("is_html", &[scratch.list([page])], scratch), "true");
}

#[test]
fn calls_stop_once_their_arguments_or_results_pass_a_limit() {
    let calls_that_run = |limits: Limits, name, argument| {
        let scratch = Scratch::limited(&limits);
        (0..100).take_while(|_| !call(name, &[argument], &scratch).is_empty()).count()
    };
    let (long, limits) = ("x".repeat(32_000), Limits::new());
    assert_eq!(calls_that_run(limits.output_bytes(35_000), "padding", Value::Int(10_000)), 4);
    assert_eq!(calls_that_run(limits.output_bytes(35_000), "padding", Value::Int(10)), 100);
    assert!(calls_that_run(limits.steps(5_000), "heading", Value::Untrusted(&long)) <= 5);
    assert_eq!(calls_that_run(limits.steps(5_000), "heading", Value::Untrusted("x")), 100);
}
