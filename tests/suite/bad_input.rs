//! Hostile templates and data get a diagnostic: never a panic, a stack overflow or a hang.

use typed_prompt::{Limits, Prompt, PromptData};

use crate::scratch::{Scratch, line_in};

#[derive(PromptData)]
struct Node {
    n: Option<Box<Node>>,
}

#[derive(Prompt)]
#[prompt(source = "-", allow_unused)]
struct Target {
    a: &'static str,
    n: Node,
}

/// `Target`, for the scratch crates.
fn declare(scratch: &Scratch, name: &str, body: &str) -> String {
    scratch.write(&format!("{name}.tmpl"), body);
    format!(
        "mod {name} {{
            #[derive(typed_prompt::PromptData)] pub struct Node {{ pub n: Option<Box<Node>> }}
            #[derive(typed_prompt::Prompt)] #[prompt(path = \"{name}.tmpl\", allow_unused)]
            pub struct Target {{ pub a: &'static str, pub n: Node }}
        }}\n"
    )
}

const TARGET: Target = Target { a: "a", n: Node { n: None } };

/// Sets the size itself, because `RUST_MIN_STACK` can change that of a test's thread.
pub fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    std::thread::Builder::new().name(name).stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

pub fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

/// Templates that each use the one before `uses` times.
pub fn defines(levels: usize, uses: usize, leaf: &str) -> String {
    let define = |level: usize| {
        let calls = format!("<<template \"t{level}\" .>>").repeat(uses);
        format!("<<define \"t{}\">>{calls}<<end>>", level + 1)
    };
    let chain = String::from_iter((0..levels).map(define));
    format!("<<define \"t0\">>{leaf}<<end>>{chain}<<template \"t{levels}\" .>>")
}

/// Each way to nest. Every body prints `a` if it is accepted.
fn nested(depth: usize) -> [(&'static str, String); 8] {
    [
        ("ifs", nest("<<if 1>>", "a", "<<end>>", depth)),
        ("withs", nest("<<with $>>", "<<.A>>", "<<end>>", depth)),
        ("ranges", nest("<<range 1>>", "a", "<<end>>", depth)),
        ("parentheses", format!("<<print {}>>", nest("(", ".A", ")", depth))),
        ("calls", format!("<<{}>>", nest("or (", ".A", ")", depth))),
        ("pipes", format!("<<.A{}>>", "|trim".repeat(depth))),
        ("fields", format!("<<if {}>><<end>>a", ".N".repeat(depth))),
        ("templates", defines(depth, 1, "a")),
    ]
}

/// Blocks around an expression, since the two depths are counted apart.
fn nested_both_ways(depth: usize) -> String {
    nest("<<range 1>>", &format!("<<{}>>", nest("or (", "$.A", ")", depth)), "<<end>>", depth)
}

/// A name, a body, and the kind of its first diagnostic.
fn refused() -> Vec<(String, String, &'static str)> {
    const LIMIT: &str = "limit_exceeded";
    let mut cases = Vec::new();
    // The middle depth fits in the body limit, so it is the nesting that must stop it.
    for depth in [66, 15_000, 100_000] {
        cases.extend(nested(depth).map(|(name, body)| (format!("{name}_{depth}"), body, LIMIT)));
    }
    let others = [
        ("huge", "x".repeat(100_000_000), LIMIT),
        ("one_byte_over", "x".repeat((1 << 20) + 1), LIMIT),
        ("define_bomb", defines(40, 2, "a"), LIMIT),
        ("empty_define_bomb", defines(20, 10, ""), LIMIT),
        ("else_ifs", format!("<<if 0>>{}<<end>>", "<<else if 0>>".repeat(100_000)), LIMIT),
        ("open_blocks", "<<if 1>>".repeat(100_000), LIMIT),
        ("open_parentheses", format!("<<print {}>>", "(".repeat(100_000)), LIMIT),
        (
            "printf_bomb",
            format!("<<print {}>>", nest("(printf \"%[1]s%[1]s\" ", ".A", ")", 28)),
            LIMIT,
        ),
        ("open_tags", "<<.A ".repeat(100_000), "syntax_error"),
        ("open_comments", "<</* ".repeat(100_000), "syntax_error"),
        ("open_strings", "<<print `\"".repeat(99_999), "syntax_error"),
        ("open_raws", "<<raw>>".repeat(100_000), "syntax_error"),
        ("stray_ends", "<<end>>".repeat(100_000), "syntax_error"),
        ("foreign_tags", "{{.A}}".repeat(100_000), "syntax_error"),
        ("unknown_names", "<<.Zz>>".repeat(100_000), "unauthorized_variable"),
        ("long_name", format!("<<.{}>>", "z".repeat(1_000_000)), "unauthorized_variable"),
    ];
    cases.extend(others.map(|(name, body, kind)| (name.to_owned(), body, kind)));
    cases
}

#[test]
fn validate_refuses_bad_bodies_briefly() {
    on_small_stack(|| {
        for (name, body, kind) in refused() {
            let error = Target::validate(&body).expect_err(&name);
            assert_eq!(error.diagnostics()[0].kind().as_str(), kind, "{name}");
            assert!(error.to_string().len() < 100_000, "{name}");
        }
    });
}

#[test]
fn the_derive_refuses_bad_bodies() {
    let (scratch, cases) = (Scratch::package("bad-input"), refused());
    let prompts = cases.iter().map(|(name, body, _)| declare(&scratch, name, body));
    scratch.write("src/lib.rs", String::from_iter(prompts));
    let errors = scratch.errors();
    for (name, ..) in cases {
        let file = format!("{name}.tmpl");
        assert!(errors.iter().any(|error| line_in(error, &file).is_some()), "{name}");
    }
    // One of the files is 100 MB.
    std::fs::remove_dir_all(scratch.root).unwrap();
}

#[test]
fn nesting_under_the_limit_renders() {
    on_small_stack(|| {
        for limit in [64, 96] {
            let limits = Limits::new().nesting(limit);
            let both = ("both", nested_both_ways(limit - 2));
            for (name, body) in nested(limit - 2).into_iter().chain([both]) {
                let template = Target::validate_with(body, limits).expect(name);
                assert_eq!(template.render(&TARGET).unwrap(), "a", "{name}");
            }
            for (name, body) in nested(limit + 2) {
                let error = Target::validate_with(body, limits).expect_err(name);
                assert_eq!(error.diagnostics()[0].kind().as_str(), "limit_exceeded", "{name}");
            }
            let blocks =
                |depth| Target::validate_with(nest("<<if 1>>", "a", "<<end>>", depth), limits);
            assert!(blocks(limit).is_ok() && blocks(limit + 1).is_err());
        }
    });
}

#[test]
fn nesting_under_the_limit_compiles() {
    let scratch = Scratch::package("deep");
    let mut cases = Vec::from(nested(62));
    cases.push(("both", nested_both_ways(62)));
    cases.push(("else_ifs", format!("<<if 0>>{}<<else>>a<<end>>", "<<else if 0>>".repeat(2_000))));
    cases.push(("too_long_for_code", format!("{}a", "<<if $.N.N>>b<<end>>".repeat(40_000))));
    let mut code = String::from("use typed_prompt::Prompt;\nfn main() {\n");
    for (name, body) in &cases {
        code += &declare(&scratch, name, body);
        code += &format!(
            "print!(\"{{}}\", {name}::Target {{ a: \"a\", n: {name}::Node {{ n: None }} }}.render());\n"
        );
    }
    scratch.write("src/main.rs", code + "}");
    assert_eq!(scratch.run(), "a".repeat(cases.len()));
}

#[test]
fn long_flat_bodies_render() {
    on_small_stack(|| {
        let variables = String::from_iter((0..40_000).map(|n| format!("<<$v{n} := $.A>>")));
        let same = |text: String| (text.clone(), text);
        for (body, expected) in [
            (format!("<<if 0>>{}<<else>>a<<end>>", "<<else if 0>>".repeat(50_000)), "a".into()),
            (format!("<<if and{}>>a<<end>>", " .A".repeat(100_000)), "a".into()),
            (format!("<<add{}>>", " 1".repeat(100_000)), "100000".into()),
            (format!("{variables}{}", "<<$v0>>".repeat(40_000)), "a".repeat(40_000)),
            same("<".repeat(1 << 20)),
            same("<<a ".repeat(200_000)),
            same("{{ {% ".repeat(150_000)),
        ] {
            let text = Target::validate(&body).unwrap().render(&TARGET).unwrap();
            assert!(text == expected, "{}", &body[..40]);
        }
    });
}

#[test]
fn runaway_renders_stop_at_a_limit() {
    on_small_stack(|| {
        let small = Limits::new().steps(200_000).output_bytes(1 << 20);
        let doubling = "<<$s := .A>><<range 64>><<$s = print $s $s>><<end>>";
        let large = "<<$s := indent 500000 .A>><<range 999999>>";
        for (body, limits) in [
            ("<<range 9223372036854775807>><<end>>".to_owned(), Limits::new()),
            (doubling.to_owned(), Limits::new()),
            (nest("<<range 99>>", "x", "<<end>>", 20), small),
            (format!("<<.A{}>>", "|replace \"\" \"aaaaaaaaa\"".repeat(30)), small),
            ("<<indent 9223372036854775807 .A>>".to_owned(), small),
            ("<<range 99>><<printf \"%1000000d%.1000000f\" 1 1.0>><<end>>".to_owned(), small),
            ("<<range 999999>><<role \"user\">>a<<section>><<end>>".to_owned(), small),
            (format!("{large}<<if contains \"b\" $s>><<end>><<end>>"), small),
            (format!("{large}<<if eq $s $s>><<end>><<end>>"), small),
            (format!("{large}<<if split \"\" $s>><<end>><<end>>"), small),
        ] {
            let template = Target::validate_with(&body, limits).unwrap();
            let error = template.render(&TARGET).map(|text| text.len()).expect_err(&body);
            assert_eq!(error.kind().as_str(), "rendering_failed", "{body}");
        }
    });
}

#[test]
fn very_deep_data_goes_through_json() {
    #[derive(Prompt)]
    #[prompt(source = "<<json .Node>> <<.Value>>")]
    struct Deep {
        node: Node,
        value: serde_json::Value,
    }
    on_small_stack(|| {
        let depth = 100_000;
        let node = (1..depth).fold(Node { n: None }, |inner, _| Node { n: Some(inner.into()) });
        let value = (0..depth).fold(1.into(), |inner, _| serde_json::Value::Array(vec![inner]));
        // Dropping these would recurse, which is not the library's doing.
        let deep = std::mem::ManuallyDrop::new(Deep { node, value });
        let expected = nest("{\"n\":", "null", "}", depth) + " " + &nest("[", "1", "]", depth);
        assert!(deep.render() == expected);
        let template = Deep::validate("<<json .Node>> <<.Value>>").unwrap();
        assert!(template.render(&*deep).unwrap() == expected);
    });
}
