//! The Rust structs that an existing template needs.
//!
//! It runs the check backwards: the typing steps say what the template asks of each name, and the
//! simplest type that allows it is chosen. The real check then judges the result.

mod demands;
mod rust;

use bumpalo::Bump;

use demands::{Places, ROOT};
use prompt_core::base::diagnostic::{Diagnostic, ValidationError};
use prompt_core::base::limits::Limits;
use prompt_core::base::options::{Options, Syntax};
use prompt_core::base::source::{File, decode};
use prompt_core::compile::{Arena, Input, Partials, analyze};
use prompt_core::interpret::validate::validate;
use prompt_core::types::count_faults;
use prompt_core::types::footprint::Footprint;
use prompt_core::types::spec::{Overridable, Spec};

/// Each guess costs one check of the template.
const MAX_GUESSES: usize = 256;

/// What [`scaffold`] made.
pub struct Scaffold {
    /// The source of a module, which needs no crate but `typed-prompt`.
    pub rust: String,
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
        has_functions: false,
    };
    let analysis = analyze(&arena, &input, partials);
    let errors = analysis.syntax_errors();
    if !errors.is_empty() {
        return Err(ValidationError::__new(errors));
    }

    let mut places = Places::demanded_by(&analysis.steps);
    let faults =
        |places: &Places<'_>| count_faults(&analysis.steps, (places.link(ROOT, &Bump::new()), &[]));
    // What the template guards becomes an `Option`, if it is guarded everywhere.
    let before = faults(&places);
    for place in places.guarded().into_iter().take(MAX_GUESSES) {
        places.set_optional(place, true);
        let passes = faults(&places) <= before;
        places.set_optional(place, passes);
    }

    let embedded = Vec::from_iter(analysis.files[1..].iter().map(|file| (file.name, file.text)));
    let spec = Spec {
        name: path,
        group: None,
        options,
        overrides: Overridable::User,
        body: &text,
        partials: &embedded,
        root: places.link(ROOT, &shapes),
        footprint: Footprint::NONE,
        functions: &[],
        code: None,
        reply: None,
    };
    let remaining = validate(&spec, path, text.as_bytes(), limits).err();
    Ok(Scaffold {
        rust: rust::module(&places, type_name, path, syntax),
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
    fn a_template_that_no_types_satisfy_says_so() {
        let made = scaffold("p", "p", b"<<.A>>\n<<.A.B>>", Syntax::Angle, &mut NoFiles).unwrap();
        assert_eq!(made.remaining[0].line(), 1);
        assert!(scaffold("p", "p", b"<<if .A>>", Syntax::Angle, &mut NoFiles).is_err());
    }
}
