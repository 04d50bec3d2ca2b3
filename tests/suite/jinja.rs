//! What is particular to Jinja: positions, includes, its parser's depth, and its feature.

use typed_prompt::{Limits, Prompt};

use crate::bad_input::{nest, on_small_stack};
use crate::scratch::{CHECKOUT, Scratch, WORKSPACE, manifest};

#[derive(Prompt)]
#[prompt(path = "tests/suite/prompts/rules.j2", trim_blocks)]
struct Rules {
    rules: Vec<&'static str>,
    #[prompt(allow_unused)]
    note: Option<String>,
}

fn rules() -> Rules {
    Rules { rules: vec!["a", "b"], note: None }
}

#[test]
fn an_include_sees_the_variables_around_it() {
    assert_eq!(rules().render(), "1. a\n2. b\n");
    let custom =
        Rules::validate("{% for rule in rules[1:] %}{% include 'parts/rule.j2' %}{% endfor %}");
    assert_eq!(custom.unwrap().render(&rules()).unwrap(), "1. b\n");

    let error = Rules::validate("{% include 'parts/rule.j2' %}").unwrap_err();
    assert_eq!(error.diagnostics()[0].partial(), Some("parts/rule.j2"));
    assert!(Rules::validate("{% include 'rules.j2' %}").is_err());
}

#[test]
fn the_caret_covers_the_expression_at_fault() {
    // Longer than an excerpt shows.
    let long = format!("1 == '{}'", "é".repeat(500));
    for (body, marked) in [
        (&*format!("{{{{ {long} }}}} and more"), &*long),
        ("é {{ rules|join(attribute='a.b') }}", "a"),
        ("{{ (1 + 2) * 3 == 'x' }}", "(1 + 2) * 3 == 'x'"),
        ("{{ 1 if 2 not in 'abc' else 3 }}", "2 not in 'abc'"),
        ("{{ 1 ~ (note|upper)[0] }}", "(note|upper)[0]"),
        ("{{ -(rules|first|length) }}", "-(rules|first|length)"),
        ("{% if 1 is not gt('a') %}{% endif %}", "1 is not gt('a')"),
        ("{{ rules[0].a.b }}", "a"),
    ] {
        let error = Rules::validate(body).unwrap_err();
        let [found] = error.diagnostics() else { panic!("{error}") };
        let covered = body.chars().skip(found.column() - 1).take(found.length());
        assert_eq!(String::from_iter(covered), marked, "{error}");
    }
}

#[test]
fn mistakes_after_a_bad_tag_are_found_too() {
    let error = Rules::validate("{{ 1 + }}\n{{ rlues }}\n{{ ) }}\n{{ note }}").unwrap_err();
    let found = Vec::from_iter(error.diagnostics().iter().map(|d| (d.line(), d.kind().as_str())));
    let expected = [
        (1, "syntax_error"),
        (2, "unauthorized_variable"),
        (3, "syntax_error"),
        (4, "variable_type_mismatch"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn lines_are_counted_past_65535() {
    let error = Rules::validate("\n".repeat(70_000) + "{{ rlues }}").unwrap_err();
    assert_eq!(error.diagnostics()[0].line(), 70_001);
}

#[test]
fn a_bad_token_past_column_65535_is_reported_as_on_a_short_line() {
    let told = |body: String, padding: usize| {
        let error = Rules::validate(body).unwrap_err();
        let found = error
            .diagnostics()
            .iter()
            .map(|found| (found.message().to_owned(), found.line(), found.column() - padding));
        found.collect::<Vec<_>>()
    };
    for bad in [
        "{{ ? }}",
        "{{ é?? }}{{ rlues }}",
        "{% if 1_ %}{% endif %}",
        "{{ 1e }}",
        "{{ 0x }}",
        "{{ rules.1_.5 }}",
        "{{ 999999999999999999999999999999999999999999 }}",
        "{{ 'a }}",
        "{{ 'a\\",
        "{# a",
        "{% raw %}a",
    ] {
        let expected = told(format!("a\n{bad}"), 0);
        for padding in (65_526..65_536).chain([200_000]) {
            assert_eq!(
                told(format!("a\n{}{bad}", "x".repeat(padding)), padding),
                expected,
                "{bad}"
            );
        }
    }

    let long = "x".repeat(70_000);
    for body in [
        format!("{{{{ '{long}'? }}}}"),
        format!("{{{{ {long}? }}}}"),
        format!("{{{{ '{long}"),
        format!("{{# {long}"),
        format!("{{{{ '{long}\\u12' }}}}"),
        format!("{{{{ 1_{}? }}}}", " ".repeat(70_000)),
        format!("{{{{ {}_ }}}}", "0".repeat(70_000)),
    ] {
        let error = Rules::validate(format!("{{{{ 1 }}}}\n{body}")).unwrap_err();
        let first = &error.diagnostics()[0];
        assert_eq!((first.kind().as_str(), first.line()), ("syntax_error", 2), "{error}");
    }
}

#[test]
fn a_line_of_more_than_65535_characters_renders() {
    let long = "x".repeat(70_000);
    let body = format!(
        "{long}{{# {long}? #}}{{% raw %}}{{{{ ? {{% endraw %}}{{{{ '{long}?' }}}}{{{{ [[1, 2]].0.1 or 1.5e3 }}}}"
    );
    let text = Rules::validate(body).unwrap().render(&rules()).unwrap();
    assert!(text == format!("{long}{{{{ ? {long}?2"));
}

#[test]
fn nested_tuples_are_checked_in_linear_time() {
    let level = |n: usize| format!("{{% set t{} = ([1], t{n}[:]) %}}", n + 1);
    let levels = String::from_iter((0..100).map(level));
    let body = format!("{{% set t0 = ('a',) %}}{levels}{{% for x in t100 %}}.{{% endfor %}}");
    assert_eq!(Rules::validate(body).unwrap().render(&rules()).unwrap(), "..");
}

pub fn macros(levels: usize, call: &str) -> String {
    let define = |level: usize| {
        format!(
            "{{% macro m{}() %}}{}{{% endmacro %}}",
            level + 1,
            call.replace('#', &format!("m{level}()"))
        )
    };
    let chain = String::from_iter((0..levels).map(define));
    format!("{{% macro m0() %}}a{{% endmacro %}}{chain}{{{{ m{levels}() }}}}")
}

/// Each way to nest. Every body prints `a` if it is accepted.
fn nested(depth: usize) -> Vec<String> {
    let print = |expression: String| format!("{{{{ {expression} }}}}");
    vec![
        nest("{% if 1 %}", "a", "{% endif %}", depth),
        nest("{% for _ in [1] if 1 %}", "a", "{% else %}{% endfor %}", depth),
        nest("{% with v = 1 %}", "a", "{% endwith %}", depth),
        nest("{% set v %}", "a", "{% endset %}{{ v }}", depth),
        nest("{% macro m() %}", "a", "{% endmacro %}{{ m() }}", depth),
        print(nest("(", "'a'", ")", depth)),
        print(nest("note|default(", "'a'", ")", depth)),
        print(format!("'a'{}", "|trim".repeat(depth))),
        print(format!("'a'{}", " + ''".repeat(depth))),
        print(format!("'a' if {}1 or 1", "not ".repeat(depth))),
        print(format!("'a' if {}(1 + 0)", "-".repeat(depth))),
        print(format!("{}'a'", "0 if 0 else ".repeat(depth))),
        print(format!("'a' if {}", nest("[", "", "]", depth))),
        format!("{{% if 0 %}}{}{{% else %}}a{{% endif %}}", "{% elif 0 %}".repeat(depth * 8)),
        macros(depth, "{{ # }}"),
        macros(depth, "{{ # }}").replace("{{ m", "{% set v = m").replace("() }}", "() %}{{ v }}"),
    ]
}

#[test]
fn nesting_is_bounded_before_it_can_overflow() {
    on_small_stack(|| {
        let widest = Limits::new().nesting(usize::MAX);
        for (at, body) in nested(62).into_iter().enumerate() {
            let template = Rules::validate(body).unwrap_or_else(|error| panic!("{at}: {error}"));
            assert_eq!(template.render(&rules()).unwrap(), "a", "{at}");
        }
        for depth in [64, 65, 95, 250] {
            for body in nested(depth) {
                match Rules::validate_with(&body, widest) {
                    Ok(template) => assert_eq!(template.render(&rules()).unwrap(), "a"),
                    Err(error) => assert_eq!(
                        error.diagnostics()[0].kind().as_str(),
                        "limit_exceeded",
                        "{error}"
                    ),
                }
            }
        }
        let deep_include = nest("{% if 1 %}", "{% include 'parts/rule.j2' %}", "{% endif %}", 60);
        Rules::validate(format!("{{% for rule in rules %}}{deep_include}{{% endfor %}}")).unwrap();
        let both = macros(30, &nest("{% for _ in [1] %}", "{{ (#|trim) }}", "{% endfor %}", 1));
        assert_eq!(Rules::validate(both).unwrap().render(&rules()).unwrap(), "a");

        let bombs = [
            macros(40, "{{ # }}{{ # }}"),
            format!("{{{{ [1]|map({}'abs') }}}}", "'map', ".repeat(1500)),
        ];
        for body in nested(20_000).into_iter().chain(bombs) {
            let error = Rules::validate(&body).expect_err(&body[..60]);
            assert!(
                error.diagnostics().iter().any(|d| d.kind().as_str() == "limit_exceeded"),
                "{error}"
            );
        }
    });
}

#[test]
fn runaway_renders_stop_at_a_limit() {
    let doubling = "{% set s = s ~ s %}".repeat(64);
    let nesting = "{% with v = [v, v, v, v, v, v, v, v] %}".repeat(14);
    for body in [
        "{% for _ in range(9223372036854775807) %}{% endfor %}".to_owned(),
        "{{ 'a' * 9223372036854775807 }}".to_owned(),
        "{{ ([1] * 9223372036854775807)|length }}".to_owned(),
        "{{ range(9223372036854775807)|sum }}{{ 1 in range(-9223372036854775807, 0) }}".to_owned(),
        "{{ range(9223372036854775807)|select('lt', 0)|length }}".to_owned(),
        "{{ range(9223372036854775807)|sort|length }}".to_owned(),
        "{{ range(9223372036854775807)|reverse|length }}".to_owned(),
        "{{ range(9223372036854775807)|zip(range(9223372036854775807))|length }}".to_owned(),
        "{{ [1]|batch(9223372036854775807, 0)|length }}{{ [1]|slice(9223372036854775807)|length }}"
            .to_owned(),
        "{{ 'a\nb'|indent(9223372036854775807) }}{{ [1]|tojson(9223372036854775807) }}".to_owned(),
        "{% for _ in range(999999) %}{% set s %}{{ 'a' * 9999 }}{% endset %}{% endfor %}"
            .to_owned(),
        format!("{{% set s = 'a' %}}{doubling}"),
        format!("{{% set v = 1 %}}{nesting}{{{{ v == v }}}}{}", "{% endwith %}".repeat(14)),
    ] {
        let template =
            Rules::validate_with(&body, Limits::new().steps(100_000).output_bytes(1 << 20))
                .unwrap();
        let error = template.render(&rules()).map(|text| text.len()).expect_err(&body);
        assert_eq!(error.kind().as_str(), "rendering_failed");
    }
}

#[test]
fn without_the_feature_minijinja_is_not_built_and_the_error_names_it() {
    let scratch = Scratch::folder("no-jinja");
    let dependency = format!("typed-prompt = {{ path = {CHECKOUT:?}, default-features = false }}");
    scratch.write("Cargo.toml", manifest("no-jinja", &dependency) + WORKSPACE);
    scratch.write("a.j2", "{{ a }}");
    scratch.write(
        "src/lib.rs",
        "#[derive(typed_prompt::Prompt)] #[prompt(path = \"a.j2\")] pub struct Jinja { a: u8 }
         #[derive(typed_prompt::Prompt)] #[prompt(source = \"<<json .A>>\")] pub struct Angle { a: u8 }",
    );
    let errors = scratch.errors();
    assert!(matches!(&errors[..], [only] if only.contains("`jinja` feature")), "{errors:#?}");
    let lock = std::fs::read_to_string(scratch.root.join("Cargo.lock")).unwrap();
    assert!(!lock.contains("minijinja") && !lock.contains("serde"), "{lock}");
}

#[test]
fn the_greatest_integer_of_a_type_is_less_than_the_nearest_float() {
    for greatest in [i64::MAX.to_string(), u64::MAX.to_string()] {
        let body =
            format!("{{{{ {greatest} == {greatest}.0 }}}} {{{{ {greatest} < {greatest}.0 }}}}");
        assert_eq!(Rules::validate(body).unwrap().render(&rules()).unwrap(), "False True");
    }
}

#[test]
fn nan_is_neither_less_nor_greater() {
    let body = "{% set n = (-1) ** 0.5 %}{{ n < 1 }} {{ n <= 1 }} {{ n > 1 }} {{ n >= 1 }}";
    assert_eq!(Rules::validate(body).unwrap().render(&rules()).unwrap(), "False False False False");
}
