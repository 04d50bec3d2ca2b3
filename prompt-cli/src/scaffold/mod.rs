//! The Rust structs that an existing template needs.
//!
//! It runs the check backwards: the typing steps say what the template asks of each name, and the
//! simplest type that allows it is chosen. The real check then judges the result.

mod demands;
mod foreign;
mod places;
mod rust;
mod search;
mod signatures;

use bumpalo::Bump;

pub use foreign::foreign_tag;
use prompt_core::base::diagnostic::{Diagnostic, ValidationError};
use prompt_core::base::limits::Limits;
use prompt_core::base::options::{Options, Syntax};
use prompt_core::base::source::{File, decode};
use prompt_core::compile::{Arena, Input, Partials, analyze};
use prompt_core::interpret::validate::validate;
use prompt_core::types::footprint::Footprint;
use prompt_core::types::spec::{Overridable, Spec};

/// What [`scaffold`] made.
pub struct Scaffold {
    /// The source of a module, which needs no crate but `typed-prompt`.
    pub rust: String,
    /// Whether the template reads no field and calls no function.
    pub is_static: bool,
    /// What the build will still refuse, because no types satisfy the template or the guess was
    /// wrong. Usually empty.
    pub remaining: Vec<Diagnostic>,
}

/// Writes the structs for the template `body`. `path` goes into `#[prompt(path = ..)]` as it is,
/// and `type_name` is made a PascalCase identifier. `partials` reads the files beside the template.
///
/// # Errors
/// If the template has mistakes that no types would mend.
pub fn scaffold(
    type_name: &str,
    path: &str,
    body: &[u8],
    syntax: Syntax,
    partials: &mut dyn Partials,
) -> Result<Scaffold, ValidationError> {
    let limits = Limits::new();
    let text = decode(path, body, &limits).map_err(|cause| ValidationError::__new(vec![*cause]))?;
    let options = Options { syntax, trim_blocks: false, trim: false };
    let (arena, shapes) = (Arena::default(), Bump::new());
    let input = Input {
        body: File { name: "", label: path, text: &text },
        options,
        limits,
        fields: &[],
        has_functions: true,
    };
    let analysis = analyze(&arena, &input, partials);
    let errors = analysis.syntax_errors();
    if !errors.is_empty() {
        return Err(ValidationError::__new(errors));
    }

    let places = search::best_types(&analysis.steps);
    let (root, functions) = places.declaration(&shapes);
    let embedded = Vec::from_iter(analysis.files[1..].iter().map(|file| (file.name, file.text)));
    let spec = Spec {
        name: path,
        group: None,
        options,
        overrides: Overridable::User,
        body: &text,
        partials: &embedded,
        root,
        footprint: Footprint::NONE,
        functions,
        code: None,
    };
    let remaining = validate(&spec, path, text.as_bytes(), limits).err();
    Ok(Scaffold {
        rust: rust::module(&places, type_name, path, syntax),
        is_static: root.get().fields.is_empty() && functions.is_empty(),
        remaining: remaining.map_or_else(Vec::new, |error| error.diagnostics().to_vec()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use prompt_core::compile::NoPartial;

    struct NoFiles;

    impl Partials for NoFiles {
        fn load(&mut self, _: &str) -> Result<String, NoPartial> {
            Err(NoPartial::Missing { help: String::new() })
        }
    }

    /// The fields of every struct, in one line.
    fn fields(syntax: Syntax, body: &str) -> String {
        let made = scaffold("plan", "plan.tmpl", body.as_bytes(), syntax, &mut NoFiles).unwrap();
        assert!(made.remaining.is_empty(), "{:?}", made.remaining);
        Vec::from_iter(made.rust.lines().filter_map(|line| line.strip_prefix("    pub "))).join(" ")
    }

    #[test]
    fn go_style_uses_decide_the_types() {
        for (body, expected) in [
            (
                "<<.SubtaskID>><<if .Urgent>>!<<end>><<.Type>>",
                "subtask_id: String, urgent: bool, r#type: String,",
            ),
            ("<<range .Entries>><<.Title>><<end>>", "entries: Vec<Entry>, title: String,"),
            ("<<with .Task>><<.Title>><<end>>", "task: Option<Task>, title: String,"),
            ("<<if .Task>><<.Task.A>><<end>><<.Task.A>>", "task: Task, a: String,"),
            (
                "<<add .N 1>><<if gt .Rate 0.5>><<end>><<printf \"%d\" .Self>>",
                "n: i64, rate: f64, self_: i64,",
            ),
            (
                "<<join \",\" .Tags>><<len .All>><<role .Who>>",
                "tags: Vec<String>, all: Vec<String>, who: typed_prompt::Role,",
            ),
            (
                "<<or (index .Env \"a-b\") \"\">>",
                "env: std::collections::BTreeMap<String, String>,",
            ),
        ] {
            assert_eq!(fields(Syntax::Angle, body), expected, "{body}");
        }
    }

    #[test]
    fn jinja_uses_decide_the_types() {
        for (body, expected) in [
            (
                "{% for tool in tools %}{{ tool.name }}{{ tools|length }}{% endfor %}",
                "tools: Vec<Tool>, name: String,",
            ),
            (
                "{% if pair is defined %}{% set a, b = pair %}{{ a }}{{ b + 1 }}{% endif %}",
                "pair: Option<(String, i64)>,",
            ),
            (
                "{{ note|default('x') }}{{ rows|map(attribute='id')|sum }}",
                "note: Option<String>, rows: Vec<Row>, id: i64,",
            ),
            (
                "{% for k, v in env|items %}{{ k }}{{ v }}{% endfor %}",
                "env: std::collections::BTreeMap<String, String>,",
            ),
        ] {
            assert_eq!(fields(Syntax::Jinja, body), expected, "{body}");
        }
    }

    #[test]
    fn maps_json_and_functions_are_found() {
        use Syntax::{Go, Jinja};
        for (syntax, body, expected) in [
            (Go, "{{range $name, $p := .X}}{{$name}}{{$p.A}}{{end}}", "x: Map<XItem>, a: String,"),
            (Go, "{{range $i, $p := .X}}{{$i}}{{$p}}{{end}}", "x: Vec<String>,"),
            (Go, "{{range $at, $p := .X}}{{add $at 1}}{{$p}}{{end}}", "x: Vec<String>,"),
            (Go, "{{json .A}}{{toJson .B}}{{.B}}", "a: Json, b: String,"),
            (
                Go,
                "{{inc 1}}{{.A | shout}}",
                "a: String, fn inc(value: i64) -> String { fn shout(value: &str) -> String {",
            ),
            (Jinja, "{% for k, v in a.items() %}{{ k }}{{ v + 1 }}{% endfor %}", "a: Map<i64>,"),
            (
                Jinja,
                "{% for k in a.keys() %}{{ k }}{{ a[k].b }}{% endfor %}",
                "a: Map<AItem>, b: String,",
            ),
            (Jinja, "{% for k in a %}{{ k }}{{ a[k] + 1 }}{% endfor %}", "a: Map<i64>,"),
            (
                Jinja,
                "{{ a.get('k', 0) }}{{ b.get(c, '') }}",
                "a: Map<i64>, b: Map<String>, c: String,",
            ),
            (Jinja, "{{ a.get('k') }}", "a: A, k: String,"),
            (Jinja, "{% if 'k' in a %}{{ a.k }}{% endif %}", "a: Map<String>,"),
            (
                Jinja,
                "{{ a|tojson }}{{ b }}{% for c in b %}{{ c }}{% endfor %}",
                "a: Json, b: Json,",
            ),
            (
                Jinja,
                "{% set n = namespace(t=0) %}{% for a in b %}{% set n.t = n.t + a %}{% endfor %}{{ n.t }}{{ {'x': 1}.get(c, 2) }}",
                "b: Vec<i64>, c: String,",
            ),
            (
                Jinja,
                "{{ a|wrap(width=3) }}{{ wrap(a) }}",
                "a: String, fn wrap(argument_1: &str, width: Option<i64>) -> String {",
            ),
            (
                Jinja,
                "{% if a is long %}{{ a.b }}{% endif %}",
                "a: A, b: String, fn long(value: &Json) -> bool {",
            ),
        ] {
            let found = fields(syntax, body).replace("std::collections::BTreeMap<String, ", "Map<");
            assert_eq!(
                found.replace("typed_prompt::serde_json::Value", "Json"),
                expected,
                "{body}"
            );
        }
    }

    #[test]
    fn a_name_that_no_function_can_have_stays_a_mistake() {
        for body in ["{{if .A}}a{{elif .B}}b{{end}}", "{{max .A 1}}"] {
            let made = scaffold("p", "p", body.as_bytes(), Syntax::Go, &mut NoFiles).unwrap();
            assert!(!made.remaining.is_empty() && !made.rust.contains("fn "), "{body}");
        }
    }

    #[test]
    fn a_template_that_no_types_satisfy_says_so() {
        let made = scaffold("p", "p", b"<<.A>>\n<<.A.B>>", Syntax::Angle, &mut NoFiles).unwrap();
        assert_eq!(made.remaining[0].line(), 1);
        assert!(scaffold("p", "p", b"<<if .A>>", Syntax::Angle, &mut NoFiles).is_err());
    }
}
