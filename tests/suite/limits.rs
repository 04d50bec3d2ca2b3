//! Each limit, at its value and one past it. Everything is made, used and dropped on a 2 MiB stack.

mod combined;
mod readers;

use serde_json::{Value, json};
use typed_prompt::{Catalog, DynamicError, DynamicPrompt, Limits, Prompt, Syntax};

use crate::bad_input::{defines, nest, on_small_stack};
use crate::jinja::macros;

const SYNTAXES: [Syntax; 3] = [Syntax::Angle, Syntax::Go, Syntax::Jinja];

/// The default nesting and the greatest, each with the limits that give it.
const NESTINGS: [(usize, Limits); 2] = [(64, Limits::new()), (96, Limits::new().nesting(999))];

/// A prompt of a manifest.
fn entry(syntax: Syntax, default: &str, types: Value) -> Value {
    json!({
        "syntax": syntax.as_str(), "options": { "overrides": "user" }, "default": [default],
        "partials": {}, "types": types,
    })
}

/// A type of a manifest, with the one field `a`.
fn holding(ty: Value) -> Value {
    json!({ "name": "T", "fields": [{ "name": "a", "type": ty }] })
}

fn manifest(prompts: Value) -> String {
    json!({ "format": 1, "prompts": prompts }).to_string()
}

/// A prompt whose field `a` is the text `a`. Bodies in the Go style are given with angles.
struct Subject {
    prompt: DynamicPrompt,
    limits: Limits,
}

impl Subject {
    /// The partials are named `p0`, `p1` and so on.
    fn with_partials(syntax: Syntax, limits: Limits, partials: &[String]) -> Self {
        let mut entry = entry(syntax, "-", json!([holding(json!("text"))]));
        let named = |(at, text): (usize, &String)| (format!("p{at}"), [spelled(syntax, text)]);
        entry["partials"] = partials.iter().enumerate().map(named).collect();
        let catalog = Catalog::from_manifest(manifest(json!({ "p": entry }))).unwrap();
        Self { prompt: catalog.get("p").unwrap().clone(), limits }
    }

    fn new(syntax: Syntax, limits: Limits) -> Self {
        Self::with_partials(syntax, limits, &[])
    }

    /// The output, or the kind and message of the first diagnostic.
    fn run(&self, body: &str) -> Result<String, String> {
        let told = |found: &typed_prompt::Diagnostic| {
            assert!(found.help().is_some(), "{found}");
            format!("{}: {}", found.kind(), found.message())
        };
        let template = self.prompt.validate_with(spelled(self.prompt.syntax(), body), self.limits);
        let template = template.map_err(|error| told(&error.diagnostics()[0]))?;
        template.render(&json!({ "a": "a" })).map_err(|error| match error {
            DynamicError::Render(error) => told(error.diagnostic()),
            other => panic!("{other}"),
        })
    }

    #[track_caller]
    fn prints(&self, body: &str, expected: &str) {
        let text = self.run(body).unwrap_or_else(|error| panic!("{error}\n{body:.200}"));
        assert!(text == expected, "{text:.200}\n{body:.200}");
    }

    #[track_caller]
    fn refuses(&self, body: &str, message: &str) {
        let found = self.run(body).map(|text| text.len());
        assert!(found.as_ref().is_err_and(|all| all.contains(message)), "{found:?}\n{body:.200}");
    }

    /// `body(most)` prints `a`, and `body(most + 1)` is refused.
    #[track_caller]
    fn stops_after(&self, most: usize, message: &str, body: impl Fn(usize) -> String) {
        self.prints(&body(most), "a");
        self.refuses(&body(most + 1), &format!("limit_exceeded: {message}"));
    }
}

fn spelled(syntax: Syntax, body: &str) -> String {
    if syntax == Syntax::Go { body.replace("<<", "{{").replace(">>", "}}") } else { body.into() }
}

fn either<'t>(syntax: Syntax, go: &'t str, jinja: &'t str) -> &'t str {
    if syntax == Syntax::Jinja { jinja } else { go }
}

fn include(syntax: Syntax, partial: usize) -> String {
    either(syntax, "<<template \"p#\" $>>", "{% include 'p#' %}").replace('#', &partial.to_string())
}

fn too_deep(what: &str, most: usize) -> String {
    format!("{what} are nested more than {most} deep")
}

const TOGETHER: &str = "blocks, brackets and `elif`s are nested more than 65 deep together";

#[test]
fn body_size() {
    on_small_stack(|| {
        for syntax in SYNTAXES {
            let set = Limits::new().body_bytes(100);
            for (most, limits, words) in
                [(1 << 20, Limits::new(), "1 MiB"), (100, set, "100 bytes")]
            {
                let (subject, text) = (Subject::new(syntax, limits), "é".repeat(most / 2));
                subject.prints(&text, &text);
                let message = format!("limit_exceeded: the template is larger than {words}");
                subject.refuses(&format!("{text}a"), &message);
            }
        }
        let greatest = Limits::new().body_bytes(256 << 20);
        assert_eq!(Limits::new().body_bytes((256 << 20) + 1), greatest);
        assert_ne!(Limits::new().body_bytes((256 << 20) - 1), greatest);
    });
}

#[test]
fn body_size_is_that_of_the_decoded_text() {
    on_small_stack(|| {
        let subject = Subject::new(Syntax::Angle, Limits::new().body_bytes(100));
        let saved = |lines: usize| {
            let text = format!("\u{feff}a{}", "\r\n".repeat(lines));
            let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
            subject.prompt.validate_with(bytes, subject.limits)
        };
        assert_eq!(saved(99).unwrap().source().len(), 100);
        assert!(saved(100).unwrap_err().to_string().contains("larger than 100 bytes"));
    });
}

#[test]
fn each_use_of_a_partial_counts_towards_the_size() {
    on_small_stack(|| {
        for syntax in SYNTAXES {
            let partial = "a".repeat(1000);
            let subject =
                Subject::with_partials(syntax, Limits::new(), std::slice::from_ref(&partial));
            let uses = include(syntax, 0).repeat(1000);
            let rest = "a".repeat((1 << 20) - uses.len() - 1000 * partial.len());
            subject.prints(&format!("{uses}{rest}"), &(partial.repeat(1000) + &rest));
            let message = "larger than 1 MiB with its partials and macros expanded";
            subject.refuses(&format!("{uses}{rest}a"), message);
        }
    });
}

#[test]
fn each_use_of_a_define_or_macro_counts_towards_the_size() {
    on_small_stack(|| {
        let text = "a".repeat(100_000);
        for syntax in SYNTAXES {
            let subject = Subject::new(syntax, Limits::new());
            let define =
                either(syntax, "<<define \"m\">>#<<end>>", "{% macro m() %}#{% endmacro %}");
            let call = either(syntax, "<<template \"m\">>", "{{ m() }}");
            let body = |uses| define.replace('#', &text) + &call.repeat(uses);
            // The definition itself takes a tenth of the limit.
            subject.prints(&body(9), &text.repeat(9));
            subject.refuses(&body(11), "larger than 1 MiB with its partials and macros expanded");
        }
    });
}

#[test]
fn go_blocks() {
    on_small_stack(|| {
        for syntax in [Syntax::Angle, Syntax::Go] {
            for (most, limits) in NESTINGS {
                let (subject, message) = (Subject::new(syntax, limits), too_deep("blocks", most));
                for open in ["<<if 1>>", "<<with $>>", "<<range 1>>", "<<if 0>><<else>>"] {
                    subject.stops_after(most, &message, |n| nest(open, "a", "<<end>>", n));
                }
                subject.stops_after(most, &message, |n| defines(n - 1, 1, "a"));
            }
        }
    });
}

#[test]
fn go_expressions() {
    on_small_stack(|| {
        for syntax in [Syntax::Angle, Syntax::Go] {
            for (most, limits) in NESTINGS {
                let subject = Subject::new(syntax, limits);
                let message = too_deep("expressions", most);
                subject.stops_after(most, &message, |n| format!("<<\"a\"{}>>", "|trim".repeat(n)));
                subject.stops_after(most, &message, |n| {
                    format!(
                        "<<{}>>",
                        nest("or (", "\"a\"", ")", n - 1).replace("\"a\"", "or \"a\"")
                    )
                });
                subject.stops_after(most, &too_deep("parentheses", most), |n| {
                    format!("<<print {}>>", nest("(", ".A", ")", n))
                });
            }
        }
    });
}

/// How each kind of Jinja block opens and closes, such that it prints its body.
const JINJA_BLOCKS: [(&str, &str); 5] = [
    ("{% if 1 %}", "{% endif %}"),
    ("{% for _ in a|list %}", "{% endfor %}"),
    ("{% with v = 1 %}", "{% endwith %}"),
    ("{% set v %}", "{% endset %}{{ v }}"),
    ("{% macro m() %}", "{% endmacro %}{{ m() }}"),
];

/// Sets each of `v1` to `v{depth}` to a list that holds the one before.
fn lists(depth: usize) -> String {
    let sets = (0..depth).map(|n| format!("{{% set v{} = [v{n}] %}}", n + 1));
    format!("{{% set v0 = a %}}{}", String::from_iter(sets))
}

#[test]
fn jinja_blocks() {
    on_small_stack(|| {
        let [(_, usual), (_, greatest)] =
            NESTINGS.map(|(most, limits)| (most, Subject::new(Syntax::Jinja, limits)));
        for (open, close) in JINJA_BLOCKS {
            usual.stops_after(64, &too_deep("blocks", 64), |n| nest(open, "a", close, n));
            greatest.stops_after(65, TOGETHER, |n| nest(open, "a", close, n));
        }
        usual.stops_after(64, &too_deep("blocks", 64), |n| macros(n - 1, "{{ # }}"));
        greatest.stops_after(96, &too_deep("blocks", 96), |n| macros(n - 1, "{{ # }}"));
        usual.stops_after(32, &too_deep("expressions", 64), |n| {
            nest("{% filter trim %}", "a", "{% endfilter %}", n)
        });
        usual.stops_after(64 * 8, TOGETHER, |n| {
            format!("{{% if 0 %}}{}{{% else %}}a{{% endif %}}", "{% elif 0 %}".repeat(n))
        });
    });
}

#[test]
fn jinja_expressions() {
    on_small_stack(|| {
        for (most, limits) in NESTINGS {
            let (subject, message) =
                (Subject::new(Syntax::Jinja, limits), too_deep("expressions", most));
            for link in ["|trim", " + ''", "[:]"] {
                subject.stops_after(most, &message, |n| format!("{{{{ 'a'{} }}}}", link.repeat(n)));
            }
            subject.stops_after(most, &message, |n| {
                format!("{{{{ {}'a' }}}}", "'' if 0 else ".repeat(n))
            });
            subject.stops_after(most, &message, |n| {
                format!("{{{{ 'a' if {}0 else 'a' }}}}", "not ".repeat(n - 1))
            });

            subject.stops_after(most, &too_deep("attributes", most), |n| {
                let path = "0.".repeat(n - 1);
                format!("{}{{{{ v{}|map(attribute='{path}0')|first|d('') }}}}", lists(n + 1), n + 1)
            });

            let (most, message) =
                if most == 64 { (64, too_deep("brackets", 64)) } else { (65, TOGETHER.into()) };
            subject
                .stops_after(most, &message, |n| format!("{{{{ {} }}}}", nest("(", "a", ")", n)));
            subject.stops_after(most, &message, |n| {
                format!("{{{{ {} }}}}", nest("a|d(", "'a'", ")", n))
            });
            subject.stops_after(most, &message, |n| {
                format!("{{% set {} = [a] %}}{{{{ v }}}}", nest("(", "v,", ")", n))
            });
        }
    });
}

#[test]
fn partials_in_partials() {
    on_small_stack(|| {
        for syntax in SYNTAXES {
            let chain = Vec::from_iter(
                (0..97).map(|at| if at == 0 { "a".into() } else { include(syntax, at - 1) }),
            );
            for (most, limits) in NESTINGS {
                let (most, message) = match syntax {
                    Syntax::Jinja if most > 64 => (66, TOGETHER.to_owned()),
                    _ => (most, too_deep("blocks", most)),
                };
                Subject::with_partials(syntax, limits, &chain)
                    .stops_after(most, &message, |n| include(syntax, n - 1));
            }
        }
    });
}

#[test]
fn jinja_has_fixed_limits() {
    on_small_stack(|| {
        let subject = Subject::new(Syntax::Jinja, Limits::new());
        for link in [" ~ ''", " or ''", " and a"] {
            subject.stops_after(256, "the expression chains more than 256 operators", |n| {
                format!("{{{{ a{} }}}}", link.repeat(n))
            });
        }

        let arguments =
            |count: usize| format!("{{{{ [a]|chain({})|join }}}}", vec!["[]"; count].join(","));
        subject.stops_after(2000, "a call has more than 2000 arguments", arguments);

        subject.stops_after(
            1023,
            "`[v1023]` builds a value of more than 1,024 nested parts",
            |n| format!("{}{{{{ a if [v{}] }}}}", lists(n - 1), n - 1),
        );
        for filter in ["|tojson", " == v#"] {
            let body = |n: usize| {
                lists(n) + &format!("{{{{ a if v#{filter} }}}}").replace('#', &n.to_string())
            };
            subject.prints(&body(16), "a");
            subject.refuses(&body(17), "has lists nested more than 16 deep");
        }
        // The tuple itself is one part.
        let tuple = |parts: usize| format!("{{{{ ({})[0] }}}}", "a, ".repeat(parts - 1));
        subject.prints(&tuple(1024), "a");
        subject.refuses(&tuple(1025), "builds a value of more than 1,024 nested parts");

        subject.prints("{{ 18446744073709551615 }}", "18446744073709551615");
        subject.refuses("{{ 18446744073709551616 }}", "the integer is too large");

        let number =
            |length: usize| format!("{{{{ 1.{:0<1$} }}}}{2}", 5, length - 2, " ".repeat(999));
        subject.prints(&number(65_000), &format!("1.5{}", " ".repeat(999)));
        subject.refuses(&number(65_001), "a number has more than 65000 characters");
    });
}

#[test]
fn guards_on_one_jinja_list() {
    let subject = Subject::new(Syntax::Jinja, Limits::new());
    let body = |guards: usize| {
        let earlier = "|selectattr('0')".repeat(guards - 1);
        format!("{{% for v in [(a, a[0])]{earlier}|selectattr('1') %}}{{{{ v[1] }}}}{{% endfor %}}")
    };
    subject.prints(&body(8), "a");
    subject.refuses(&body(9), "may be absent");
}

#[test]
fn the_width_in_a_format() {
    on_small_stack(|| {
        let go = Subject::new(Syntax::Angle, Limits::new());
        go.prints("<<len (printf \"%1000000s\" .A)>>", "1000000");
        go.refuses("<<printf \"%1000001s\" .A>>", "`1000001` is too large for a format");
        let jinja = Subject::new(Syntax::Jinja, Limits::new());
        jinja.prints("{{ '%1000000s'|format(a)|length }}", "1000000");
        jinja.refuses("{{ '%1000001s'|format(a) }}", "`%1000001s` is too large for a format");
        jinja.refuses("{{ '%.1000001f'|format(1.5) }}", "`%.1000001f` is too large for a format");
    });
}

#[test]
fn the_work_of_the_check() {
    on_small_stack(|| {
        // Each variable is merged after each branch.
        let body = |count: usize| {
            let branch = |n| format!("{{% elif 0 %}}{{% set v{n} = 1 %}}");
            format!("{{% if 0 %}}{}{{% endif %}}a", String::from_iter((0..count).map(branch)))
        };
        let subject = Subject::new(Syntax::Jinja, Limits::new().body_bytes(64 << 10));
        subject.prints(&body(350), "a");
        subject.refuses(&body(370), "limit_exceeded: the template is too complex to check");

        let body = |count: usize| {
            let variables = String::from_iter((0..count).map(|n| format!("<<$v{n} := 0>>")));
            let branches =
                String::from_iter((0..count).map(|n| format!("<<else if 0>><<$v{n} = 1>>")));
            format!("{variables}<<if 0>>{branches}<<end>>a")
        };
        let subject = Subject::new(Syntax::Angle, subject.limits);
        subject.prints(&body(350), "a");
        subject.refuses(&body(370), "limit_exceeded: the template is too complex to check");
    });
}

#[test]
fn the_number_of_diagnostics() {
    on_small_stack(|| {
        let count = |syntax, tag: &str, tags| {
            let body = spelled(syntax, &tag.repeat(tags));
            Subject::new(syntax, Limits::new())
                .prompt
                .validate(body)
                .unwrap_err()
                .diagnostics()
                .len()
        };
        for syntax in SYNTAXES {
            let tag = either(syntax, "<<.Zz>>", "{{ zz }}");
            assert_eq!([99, 100, 101].map(|tags| count(syntax, tag, tags)), [99, 100, 100]);
        }
        assert_eq!([7, 8, 9].map(|tags| count(Syntax::Jinja, "{{ + }}", tags)), [7, 8, 8]);
    });
}

#[test]
fn output_size() {
    on_small_stack(|| {
        const OVER: &str =
            "rendering_failed: the output, with the values made on the way, is larger than";
        let piece = "a".repeat(1 << 14);
        for syntax in SYNTAXES {
            let looping =
                either(syntax, "<<range 4096>>#<<end>>", "{% for _ in range(4096) %}#{% endfor %}");
            let full = looping.replace('#', &piece);
            let subject = Subject::new(syntax, Limits::new());
            // The range itself may take a few bytes.
            let nearly = full.replace("4096", "4095") + &piece[100..];
            assert_eq!(subject.run(&nearly).map(|text| text.len()), Ok((64 << 20) - 100));
            subject.refuses(&format!("{full}a"), &format!("{OVER} 64 MiB"));

            let subject = Subject::new(syntax, Limits::new().output_bytes(100));
            let field = either(syntax, "<<.A>>", "{{ a }}");
            subject.prints(&field.repeat(100), &"a".repeat(100));
            subject.refuses(&field.repeat(101), &format!("{OVER} 100 bytes"));
            let unprinted = either(
                syntax,
                "<<if indent # .A>>a<<end>>",
                "{% if a|indent(#, true) %}a{% endif %}",
            );
            subject.prints(&unprinted.replace('#', "90"), "a");
            subject.refuses(&unprinted.replace('#', "100"), &format!("{OVER} 100 bytes"));
        }
    });
}

#[test]
fn steps() {
    on_small_stack(|| {
        for syntax in [Syntax::Angle, Syntax::Jinja] {
            let looping =
                either(syntax, "<<range #>><<end>>a", "{% for _ in range(#) %}{% endfor %}a");
            for (most, limits) in [(10_000_000, Limits::new()), (1000, Limits::new().steps(1000))] {
                let subject = Subject::new(syntax, limits);
                // What is around the loop takes a few steps too.
                subject.prints(&looping.replace('#', &(most - 20).to_string()), "a");
                let message = format!("rendering_failed: rendering takes more than {most} steps");
                subject.refuses(&looping.replace('#', &(most + 1).to_string()), &message);
            }
        }
    });
}

#[test]
fn the_depth_of_a_serialized_field() {
    #[derive(Prompt)]
    #[prompt(source = "<<.Value>>")]
    struct Serialized {
        #[prompt(json)]
        value: Value,
    }
    on_small_stack(|| {
        let template = Serialized::validate("<<.Value>>").unwrap();
        let over = "[not JSON: nested more than 128 deep]".to_owned();
        for (depth, expected) in [(128, nest("[", "1", "]", 128)), (129, over)] {
            let prompt = Serialized { value: wrapped(json!(1), depth, |inner| json!([inner])) };
            assert_eq!(prompt.render(), expected);
            assert_eq!(template.render(&prompt).unwrap(), expected);
        }
    });
}

#[test]
fn cache_breakpoints_in_anthropics_shape() {
    let request = |marks: usize| {
        let body = "<<role \"user\">>a<<cache>>".repeat(marks);
        let template = Subject::new(Syntax::Angle, Limits::new()).prompt.validate(body).unwrap();
        serde_json::to_string(&template.messages(&json!({ "a": "" })).unwrap().anthropic())
    };
    assert_eq!(request(4).unwrap().matches("cache_control").count(), 4);
    assert!(request(5).unwrap_err().to_string().contains("Anthropic's API allows 4"));
}

fn wrapped(innermost: Value, times: usize, wrap: impl Fn(Value) -> Value) -> Value {
    (0..times).fold(innermost, |inner, _| wrap(inner))
}
