//! Several depths at their greatest together, since they share one stack.

use serde_json::{Value, json};
use typed_prompt::{Catalog, Limits, Overrides, Syntax};

use super::readers::exercise;
use super::{JINJA_BLOCKS, Subject, entry, holding, include, manifest, too_deep, wrapped};
use crate::bad_input::{defines, nest, on_small_stack};
use crate::jinja::macros;
use crate::scratch::Scratch;

const GREATEST: Limits = Limits::new().nesting(96);

fn go_loops(inside: &str, depth: usize) -> String {
    nest("<<range 1>>", inside, "<<end>>", depth)
}

fn go_calls(inside: &str, depth: usize) -> String {
    format!("<<{}>>", nest("print (", inside, ")", depth))
}

#[test]
fn go_expressions_in_blocks() {
    on_small_stack(|| {
        let subject = Subject::new(Syntax::Angle, GREATEST);
        for tag in [go_calls("\"a\"", 96), format!("<<\"a\"{}>>", "|trim".repeat(96))] {
            subject.prints(&go_loops(&tag, 96), "a");
            subject.prints(&nest("<<with 0>><<else with 1>>", &tag, "<<end>>", 96), "a");
            subject.prints(&defines(95, 1, &tag), "a");
        }
    });
}

#[test]
fn a_go_partial_is_parsed_deep_in_the_body() {
    on_small_stack(|| {
        let partials = [go_calls("\"a\"", 96), go_loops(&go_calls("\"a\"", 96), 96)];
        let subject = Subject::with_partials(Syntax::Angle, GREATEST, &partials);
        subject.prints(&go_loops(&include(Syntax::Angle, 0), 95), "a");
        subject.refuses(&go_loops(&include(Syntax::Angle, 1), 95), &too_deep("blocks", 96));
    });
}

#[test]
fn jinja_expressions_in_blocks() {
    on_small_stack(|| {
        let subject = Subject::new(Syntax::Jinja, GREATEST);
        let filters = |count: usize| format!("{{{{ 'a'{} }}}}", "|trim".repeat(count));
        for (open, close) in &JINJA_BLOCKS[..3] {
            subject.prints(&nest(open, &filters(96), close, 65), "a");
            let calls = format!("{{{{ {} }}}}", nest("a|d(", "'a'", ")", 33));
            subject.prints(&nest(open, &calls, close, 32), "a");
        }
        subject.prints(&nest("{% filter trim %}", "a", "{% endfilter %}", 48), "a");
        subject.prints(
            &macros(95, "{{ # }}").replacen("%}a{%", &format!("%}}{}{{%", filters(96)), 1),
            "a",
        );
        // Each call is a block and an expression.
        subject.prints(&macros(95, "{% set v = # %}{{ v }}"), "a");
    });
}

/// Expressions of `count` operators, of each kind that the parser reads by recursion or builds into
/// a deep tree.
fn operators(count: usize) -> [String; 6] {
    [
        format!("{}1", "not ".repeat(count)),
        format!("{}a", "- ".repeat(count)),
        format!("{}1", "1 if 0 else ".repeat(count)),
        format!("1{}", " + 1".repeat(count)),
        format!("a{}", ".a".repeat(count)),
        format!("a{}", "|trim".repeat(count)),
    ]
}

#[test]
fn jinja_parses_the_most_operators_at_the_greatest_depth() {
    on_small_stack(|| {
        let subject = Subject::new(Syntax::Jinja, GREATEST);
        for expression in operators(256) {
            let tag = format!("{{{{ {expression} }}}}");
            for (open, close) in JINJA_BLOCKS {
                subject.refuses(&nest(open, &tag, close, 65), "limit_exceeded");
            }
            let branches = "{% elif 0 %}".repeat(512);
            subject.refuses(&format!("{{% if 0 %}}{branches}{tag}{{% endif %}}"), "limit_exceeded");
        }
        for (open, close, each) in [
            ("(", ")", 1),
            ("[", "]", 1),
            ("a(", ")", 1),
            ("a[", "]", 1),
            ("a|d(", ")", 2),
            ("a is eq(", ")", 2),
        ] {
            for expression in operators(256 - 65 * each) {
                let body = format!("{{{{ {} }}}}", nest(open, &expression, close, 65));
                subject.refuses(&body, "limit_exceeded");
            }
        }
    });
}

#[test]
fn a_jinja_partial_is_parsed_deep_in_the_body() {
    on_small_stack(|| {
        for depth in [1, 16, 32, 48, 64] {
            let room = 65 - depth;
            let calls = |inside: &str| format!("{{{{ {} }}}}", nest("a|d(", inside, ")", room));
            let partials = [calls("'a'"), calls(&operators(256 - 2 * room)[0])];
            let subject = Subject::with_partials(Syntax::Jinja, GREATEST, &partials);
            let (open, close) = JINJA_BLOCKS[1];
            let around = |partial| nest(open, &include(Syntax::Jinja, partial), close, depth);
            subject.prints(&around(0), "a");
            subject.refuses(&around(1), "limit_exceeded");
        }
    });
}

/// A manifest of 17 prompts, each in the next. `ty` makes a field's type from that of the prompt.
fn nested_prompts(syntax: Syntax, default: &str, ty: impl Fn(Value) -> Value) -> Catalog {
    let level = |at: usize| {
        let inner =
            if at == 16 { json!("text") } else { json!({ "prompt": format!("p{}", at + 1) }) };
        (format!("p{at}"), entry(syntax, default, json!([holding(ty(inner))])))
    };
    Catalog::from_manifest(manifest((0..=16).map(level).collect())).unwrap()
}

#[test]
fn a_manifest_of_deep_prompts_with_deep_types_and_bodies_is_read() {
    on_small_stack(|| {
        let default = format!("{{{{ {} }}}}", nest("'a'|d(", "'a'", ")", 64));
        let tuples = |inner| wrapped(inner, 16, |ty| json!({ "tuple": [ty] }));
        let catalog = nested_prompts(Syntax::Jinja, &default, tuples);
        assert_eq!(exercise(catalog.get("p0").unwrap()), 1);
        assert_eq!(Catalog::from_manifest(catalog.manifest()).unwrap().iter().len(), 17);
    });
}

#[test]
fn the_most_types_each_at_the_greatest_depth() {
    on_small_stack(|| {
        let link = |at: usize| {
            holding(wrapped(json!({ "struct": at % 1000 }), 16, |ty| json!({ "tuple": [ty] })))
        };
        let types = (1..=1000).map(link).collect();
        let catalog = Catalog::from_manifest(manifest(
            json!({ "p": entry(Syntax::Angle, "<<json .>>", types) }),
        ));
        assert!(exercise(catalog.unwrap().get("p").unwrap()) > 0);
    });
}

/// Renders `levels` prompts, each in the next, and each with an override that nests `depth` deep.
fn render_nested_overrides(levels: usize, depth: usize) -> [Result<String, String>; 3] {
    let data = wrapped(json!("a"), levels, |inner| json!({ "a": inner }));
    let filters = format!("{{{{ a{} }}}}", "|trim".repeat(depth));
    let captures = macros(depth - 1, "{% set v = # %}{{ v }}").replacen("%}a{%", "%}{{ a }}{%", 1);
    let bodies = [
        (Syntax::Angle, go_loops(&go_calls("$.A", depth - 1), depth)),
        (Syntax::Jinja, nest("{% for _ in '1'|list %}", &filters, "{% endfor %}", depth.min(65))),
        (Syntax::Jinja, captures),
    ];
    bodies.map(|(syntax, body)| {
        let catalog = nested_prompts(syntax, "-", |ty| ty);
        let folder = Scratch::empty("deep-overrides");
        (0..=16).for_each(|at| folder.write(&format!("p{at}.tmpl"), &body));
        let outermost = catalog.get(&format!("p{}", 17 - levels)).unwrap();
        let template = outermost.validate_with(&body, GREATEST).unwrap();
        let overrides = Overrides::builder(catalog).dir(&folder.root).limits(GREATEST).build();
        let messages = overrides.unwrap().snapshot().preview(&template, &data);
        messages.map(|messages| messages[0].content().to_owned()).map_err(|error| error.to_string())
    })
}

#[test]
fn deep_overrides_of_deep_prompts_render() {
    on_small_stack(|| {
        for (levels, depth) in [(17, 64), (12, 96)] {
            assert_eq!(render_nested_overrides(levels, depth).map(Result::unwrap), ["a"; 3]);
        }
        let [just_over, ..] = render_nested_overrides(13, 96);
        for refused in render_nested_overrides(17, 96).into_iter().chain([just_over]) {
            let error = refused.unwrap_err();
            assert!(error.contains("nest more than 2200 levels deep"), "{error}");
        }
    });
}

/// Whatever takes any number of parts must not become a tree as deep as that number.
#[test]
fn long_lists_of_arguments_take_no_stack() {
    on_small_stack(|| {
        let many = |part: &str| part.repeat(10_000);
        let numbered =
            |part: &str| String::from_iter((0..10_000).map(|n| part.replace('#', &n.to_string())));
        let go = Subject::new(Syntax::Angle, GREATEST);
        for function in ["or", "eq", "mul", "print", "println", "html", "js", "urlquery"] {
            go.prints(&format!("<<if {function}{}>>a<<end>>", many(" 1")), "a");
        }
        go.prints(&format!("<<if printf \"{}\"{}>>a<<end>>", many("%d"), many(" 1")), "a");
        go.refuses(&format!("<<index .A{}>>", many(" 0")), "limit_exceeded");

        let jinja = Subject::new(Syntax::Jinja, GREATEST);
        for condition in [
            format!("[{}]", many("1, ")),
            format!("[1]|chain({})", "[1], ".repeat(2000)),
            format!("'{}'|format({})", "%d".repeat(2000), "1, ".repeat(2000)),
            format!("loop.cycle({})", "1, ".repeat(2000)),
            format!("loop.changed({})", "1, ".repeat(1000)),
            format!("[1]|zip({})", "[1], ".repeat(1000)),
            format!("[[1]]|sort(attribute='{}0')", "0,".repeat(1000)),
        ] {
            jinja.prints(
                &format!("{{% for _ in [1] %}}{{{{ a if {condition} }}}}{{% endfor %}}"),
                "a",
            );
        }
        jinja.prints(
            &format!("{{% with {} v = a %}}{{{{ v }}}}{{% endwith %}}", numbered("v# = 1, ")),
            "a",
        );
        jinja.prints(&format!("{}{{{{ a }}}}", many("{% set a = a|trim %}")), "a");
        jinja.prints(
            &format!("{}{{{{ a }}}}", many("{% if a %}{% set a = a or 'b' %}{% endif %}")),
            "a",
        );
    });
}
