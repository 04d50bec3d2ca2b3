//! Reading enums with data, flattened fields and the application's functions in templates.

use typed_prompt::{Prompt, PromptData, Untrusted};

use crate::table::assert_renders;

#[derive(PromptData)]
struct Call {
    tool: &'static str,
}

#[derive(PromptData)]
enum Step {
    Edit { path: &'static str, lines: u8 },
    Read { lines: u8, path: &'static str },
    Shell(&'static str),
    Tool(Call),
    Done,
}

#[derive(PromptData, serde::Serialize)]
#[prompt(serde)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event {
    Said { text: String },
    Exited { code: i32 },
}

#[derive(PromptData)]
enum Source {
    Web(Untrusted<&'static str>),
}

#[derive(PromptData)]
struct Shared {
    user: &'static str,
}

struct Helpers;

#[typed_prompt::functions]
impl Helpers {
    fn pad(text: &str, width: usize, filler: Option<&str>) -> String {
        format!("{text}{}", filler.unwrap_or(".").repeat(width.saturating_sub(text.len())))
    }

    fn today() -> &'static str {
        "Monday"
    }

    fn initial(text: &str) -> Option<char> {
        text.chars().next()
    }

    fn is_long(page: Untrusted<&str>) -> bool {
        page.0.len() > 2
    }
}

macro_rules! run {
    ($syntax:literal, $body:literal) => {{
        #[derive(Prompt)]
        #[prompt(source = $body, syntax = $syntax, functions = Helpers, allow_unused)]
        struct Run {
            steps: Vec<Step>,
            events: Vec<Event>,
            last: Option<Step>,
            source: Source,
            page: Untrusted<&'static str>,
            #[prompt(flatten)]
            shared: Shared,
        }
        Run {
            steps: vec![
                Step::Edit { path: "a.rs", lines: 2 },
                Step::Read { lines: 3, path: "b.rs" },
                Step::Shell("ls"),
                Step::Tool(Call { tool: "grep" }),
                Step::Done,
            ],
            events: vec![Event::Said { text: "hi".into() }, Event::Exited { code: 1 }],
            last: Some(Step::Done),
            source: Source::Web(Untrusted("w")),
            page: Untrusted("web"),
            shared: Shared { user: "Ada" },
        }
    }};
}

macro_rules! renders {
    ($syntax:literal: $($body:literal => $expected:literal;)+) => {$(
        assert_renders(&run!($syntax, $body), $body, $expected);
    )+};
}

/// Each row is a body, and a part of the message and of the help of its one mistake.
fn assert_refuses<P: Prompt>(_: P, rows: &[(&str, &str, &str)]) {
    for (body, message, help) in rows {
        let Err(error) = P::validate(body) else { panic!("accepted: {body}") };
        let [only] = error.diagnostics() else { panic!("{body}\n{error}") };
        assert!(only.message().contains(message) && only.help().unwrap().contains(help), "{error}");
    }
}

#[test]
fn comparisons_narrow_in_the_go_style() {
    renders! { "angle":
        r#"<<range $s := .Steps>><<if eq $s "Edit" "Read">><<.Path>><<.Lines>><<else if eq . "Shell">><<.Value>><<else if ne . "Done">><<.Tool>><<else if eq "Done" .>><<.>><<else>><<unreachable $s>><<end>> <<end>>"# => "a.rs2 b.rs3 ls grep Done ";
        r#"<<range .Steps>><<if not (eq . "Shell")>><<continue>><<end>><<.Value>><<end>>"# => "ls";
        r#"<<range .Steps>><<with .Path>><<.>><<end>><<end>>"# => "a.rsb.rs";
        r#"<<range .Events>><<if eq .Type "said">><<.Text>><<else if eq . "exited">><<.Code>><<else>><<unreachable .Type>><<end>><<end>>"# => "hi1";
    }
}

#[test]
fn every_guard_narrows_in_jinja() {
    renders! { "jinja":
        "{% for s in steps if s in ['Edit', 'Read'] %}{{ s.path }}{% endfor %}" => "a.rsb.rs";
        "{% for s in steps %}{{ s.value if s not in ('Edit', 'Read', 'Tool', 'Done') }}{% endfor %}" => "ls";
        "{% for s in steps %}{% if s == 'Edit' and s.lines > 1 %}{{ s.path }}{% endif %}{% endfor %}" => "a.rs";
        "{{ steps|select('eq', 'Tool')|map(attribute='tool')|join }}" => "grep";
        "{% for e in events|selectattr('type', 'eq', 'said')|reverse %}{{ e.text }}{% endfor %}" => "hi";
        "{{ events|rejectattr('type', 'in', ['said'])|sum(attribute='code') }}" => "1";
        "{% for e in events %}{% if e == 'said' %}{% set v = 1 %}{% elif e == 'exited' %}{% set v = 2 %}{% else %}{{ unreachable(e) }}{% endif %}{{ v }}{% endfor %}" => "12";
        "{% for s in steps %}{% if s == 'Edit' or s == 'Read' %}{{ s.lines }}{% endif %}{% endfor %}" => "23";
    }
}

#[test]
fn what_a_guard_does_not_prove_is_refused() {
    assert_refuses(
        run!("jinja", "-"),
        &[
            ("{% for s in steps %}{{ s.path }}{% endfor %}", "only some variants", "default"),
            ("{% for s in steps %}{{ s.pth or 1 }}{% endfor %}", "no field `pth`", "`path`"),
            (
                "{% for s in steps if s == 'Shell' %}{{ s.path }}{% endfor %}",
                "no field",
                "`Edit`, `Read`",
            ),
            ("{% for s in steps if s == 'Edti' %}{% endfor %}", "no variant", "`Edit`"),
            (
                "{% for s in steps if s != 'Edit' %}{{ unreachable(s) }}{% endfor %}",
                "reached",
                "`Read`, `Shell`, `Tool`, `Done`",
            ),
            (
                "{% for s in steps if s in ['Edit', user] %}{{ s.path }}{% endfor %}",
                "absent",
                "default",
            ),
            (
                "{% for s in steps if s == 'Edit' or user %}{{ s.path }}{% endfor %}",
                "absent",
                "default",
            ),
            (
                "{% for e in events if e.text and e.text == 'exited' %}{{ e.code }}{% endfor %}",
                "absent",
                "default",
            ),
            (
                "{% set s = last %}{% if s and s == 'Edit' %}{% set s = steps|first %}{{ s.path }}{% endif %}",
                "absent",
                "default",
            ),
            ("{{ (last or 'Edit').path or 1 }}", "no field", "itself"),
            ("{{ unreachable(user) }}", "needs an enum", "enum"),
            ("{{ source|tojson }}", "fence", "printed"),
            ("{{ (source or 'none')|tojson }}", "fence", "printed"),
            ("{{ ([source] + ['x'])|tojson }}", "fence", "printed"),
        ],
    );
    let body = "<<range .Steps>><<unreachable .>><<end>>";
    assert_refuses(run!("angle", "-"), &[(body, "sent as text", "`<<unreachable $item>>`")]);
}

#[test]
fn flattened_fields_read_as_the_prompts_own() {
    renders! { "jinja":
        "{% set users = 1 %}{{ user }}{% if not steps %}{% set user = 'x' %}{% set other = 1 %}{% endif %}{{ user }}{{ other or '-' }}" => "AdaAda-";
    }
    assert_refuses(
        run!("angle", "<<.User>>"),
        &[
            ("<<.Usr>>", "no field", "`User`"),
            ("<<.Shared.User>>", "no field", "`User`"),
            ("{{.User}}", "sent as text", "`<<.User>>`"),
        ],
    );
}

#[test]
fn the_applications_functions_are_called_and_checked() {
    renders! { "angle":
        r#"<<pad .User 5>> <<"-" | pad .User 4>> <<print (today)>> <<with initial .User>><<.>><<end>> <<isLong .Page>>"# => "Ada.. Ada- Monday A true";
    }
    renders! { "jinja":
        "{{ user|pad(filler='-', width=4) }} {{ today() }} {{ steps[-1:]|map('pad', 5)|join }} {% if initial(user) %}{{ initial(user) }}{% endif %} {{ page is is_long }}" => "Ada- Monday Done. A True";
    }
    assert_refuses(
        run!("jinja", "-"),
        &[
            ("{{ user|pda(1) }}", "no function `pda`", "did you mean `pad`?"),
            ("{{ user|uper }}", "no function `uper`", "did you mean `upper`?"),
            ("{{ user|pad }}", "lacks its argument `width`", "`pad(text, width, filler)`"),
            ("{{ user|pad('4') }}", "needs an integer as `width`", "`pad(text, width, filler)`"),
            ("{{ user|pad(1, '-', 2) }}", "no parameter left", "`pad(text, width, filler)`"),
            ("{{ user|pad(1, width=2) }}", "no parameter left", "`pad(text, width, filler)`"),
            ("{{ page|pad(1) }}", "fence", "Untrusted<&str>"),
            ("{{ last|pad(1) }}", "absent", "default"),
            ("{{ initial(user) }}", "absent", "default"),
        ],
    );
    assert_refuses(
        run!("angle", "-"),
        &[
            ("<<today>>", "sent as text", "`<<print (today)>>`"),
            ("<<pad \"a\" 2>>", "sent as text", "`<<print (pad \"a\" 2)>>`"),
        ],
    );
}
