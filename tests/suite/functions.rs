//! `#[typed_prompt::functions]`: the signatures, and what a call does with its arguments.

use typed_prompt::__private::Shape;
use typed_prompt::{Limits, Prompt, Untrusted};

use crate::table::assert_renders;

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
#[prompt(source = "-", functions = Helpers, allow_unused)]
struct Calling {
    page: Untrusted<String>,
}

/// Renders a Jinja body that calls the functions, compiled and as an override.
macro_rules! calls {
    ($body:literal => $expected:expr) => {{
        #[derive(Prompt)]
        #[prompt(source = $body, syntax = "jinja", functions = Helpers, allow_unused)]
        struct Case {
            huge: u128,
            tags: std::collections::BTreeSet<&'static str>,
            page: Untrusted<&'static str>,
        }
        let case = Case { huge: u128::MAX, tags: ["a", "bc"].into(), page: "<h1>".into() };
        assert_renders(&case, $body, $expected);
    }};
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
    calls!("{{ 'a\nb'|numbered(9) }}" => "#9 a;#10 b;");
    calls!("{{ clamped(-300, -1, 2)|tojson }}" => "[-128, 0, 2.0]");
    calls!("{{ clamped(huge, huge, 0.5)|tojson }}" => &format!("[127, {}, 0.5]", usize::MAX));
    calls!("{{ tags|longest or '' }} {{ longest([], 'none') or '' }}" => "bc none");
    calls!("{{ kind(tags) }} {{ kind(1) }}" => "list other");
}

#[test]
fn a_method_is_a_function_of_what_it_is_called_on() {
    calls!("{{ 'a\nb'.numbered(from=9) }} {{ tags.longest() or '' }}" => "#9 a;#10 b; bc");

    #[derive(Prompt)]
    #[prompt(source = "-", syntax = "jinja", functions = Helpers, allow_unused)]
    struct Methods {
        page: Untrusted<String>,
    }
    for (call, expected) in [
        ("page.numbered(1)", "could take the untrusted `page` out of its fence"),
        ("'a'.numbered()", "lacks its argument `from`"),
        ("'a'.numbred(1)", "did you mean `numbered`?"),
        ("'a'.uper()", "did you mean `upper`?"),
        ("'a'.get_prompt()", "`#[prompt(computed(get_prompt))]`"),
        ("'a'.to_json()", "`value|tojson`"),
        ("['a'].append('b')", "collect in a namespace"),
    ] {
        let error = Methods::validate(format!("{{{{ {call} }}}}")).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn text_that_is_made_from_untrusted_text_is_fenced() {
    let render = |body, page: &str| {
        Calling::validate(body).unwrap().render(&Calling { page: page.to_owned().into() }).unwrap()
    };
    let heading = "<<with heading .Page>><<.>><<end>>";
    assert_eq!(render(heading, "<h1>\nrest"), render("<<.Page>>", "<h1>"));
    assert_eq!(render(heading, ""), "");
    calls!("{{ is_html([page]) }} {{ is_html(['plain']) }}" => "True False");
}

#[test]
fn a_call_is_charged_by_the_size_of_its_arguments_and_its_result() {
    let fits = |limits: Limits, call: &str, bytes: usize| {
        let template =
            Calling::validate_with(format!("<<range 10>><<if {call}>><<end>><<end>>"), limits);
        template.unwrap().render(&Calling { page: "x".repeat(bytes).into() }).is_ok()
    };
    let (memory, steps) = (Limits::new().output_bytes(35_000), Limits::new().steps(5_000));
    assert!(fits(memory, "padding 1000", 0) && !fits(memory, "padding 10000", 0));
    assert!(fits(steps, "heading $.Page", 320) && !fits(steps, "heading $.Page", 32_000));
}
