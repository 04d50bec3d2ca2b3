//! A `volatile` field may affect nothing up to the end of the last message with a cache mark.

use typed_prompt::{Catalog, DiagnosticKind, Messages, Prompt, catalog};

#[derive(Prompt)]
#[prompt(source = r#"<<role "system">>Rules.<<cache>><<role "system">><<.Now>>"#)]
struct Clock {
    #[prompt(volatile)]
    now: &'static str,
}

#[derive(Prompt)]
#[prompt(source = "Plain.")]
struct Plain;

macro_rules! agent {
    ($name:ident, $syntax:literal) => {
        #[derive(Prompt)]
        #[prompt(source = "x", syntax = $syntax, allow_unused, name = "agent")]
        struct $name {
            #[prompt(volatile)]
            now: &'static str,
            name: &'static str,
            items: Vec<&'static str>,
            clock: Option<Clock>,
            plain: Plain,
            history: Messages,
        }
    };
}
agent!(Angle, "angle");
agent!(Jinja, "jinja");

/// `!` stands for a cache mark and `|` for a new message. A refused body has its mistake on line 2.
#[track_caller]
fn check<P: Prompt>(
    catalog: &Catalog,
    [cache, role]: [&str; 2],
    accepted: &[&str],
    refused: &[&str],
) {
    let untyped = Catalog::from_manifest(catalog.manifest()).unwrap();
    for short in accepted.iter().chain(refused) {
        let body = short.replace('!', cache).replace('|', role);
        let error = P::validate(&body).err();
        assert_eq!(error, untyped.get("agent").unwrap().validate(&body).err(), "{short}");
        let found = error.iter().flat_map(|error| error.diagnostics());
        let found = Vec::from_iter(
            found.map(|one| (one.kind(), one.line(), one.message().contains("volatile"))),
        );
        let expected =
            refused.contains(short).then_some((DiagnosticKind::UnauthorizedVariable, 2, true));
        assert_eq!(found, Vec::from_iter(expected), "{short}");
    }
}

#[test]
fn go_style() {
    let accepted = [
        "<<.Now>>",
        "<<.Name>>!|<<.Now>>",
        "!<<replay .History>><<.Now>>",
        "<<$time := upper .Now>><<.Name>>!|<<$time>>",
        "!<<if .Name>>|<<.Now>><<end>><<.Name>>",
        "!<<range .Items>>|<<$.Now>><<end>>",
        "<<if .Name>>!<<else>><<.Now>><<end>>",
        "<<.Now>><<replay .Plain>><<replay .History>>",
        "<<if .Clock>><<replay .Clock>><<end>><<replay .Plain>><<.Now>>",
    ];
    let refused = [
        "\n<<.Now>>!",
        "!\n<<.Now>>",
        "\n<<.Now>>|<<.Name>>!",
        "!|\n<<len .Now>>|!",
        "\n<<if .Now>>x<<end>>!",
        "!\n<<if .Now>>|<<end>>x",
        "!<<if .Name>>|<<end>>\n<<.Now>>",
        "\n<<$time := .Now>><<$copy := $time>><<$copy>>!",
        "\n<<$time := .Now>>!<<$time>>",
        "<<range .Items>>|!|\n<<$.Now>><<end>>",
        "<<$x := \"\">><<range .Items>><<$x>>\n<<$x = $.Now>><<end>>!",
        "<<define \"t\">>\n<<.Now>><<end>><<template \"t\" .>>!",
        "\n<<section .Now>>x!",
        "<<replay .History>>!\n<<.Now>>",
        "\n<<or .Clock \"\">>!",
        "\n<<.Now>><<if .Clock>><<replay .Clock>><<end>>",
    ];
    check::<Angle>(&catalog![Angle], ["<<cache>>", "<<role \"user\">>"], &accepted, &refused);
    let whole = Angle::validate("<<json .>><<cache>>").unwrap_err();
    assert!(whole.to_string().contains("the whole prompt has a volatile field"), "{whole}");
}

#[test]
fn jinja() {
    let accepted = [
        "{% set t %}It is {{ now }}.{% endset %}!|{{ t }}",
        "{% macro m(t) %}!|{{ t }}{% endmacro %}{{ m(now) }}",
    ];
    let refused = [
        "\n{% set t %}It is {{ now }}.{% endset %}{{ t }}!",
        "{% macro m(t) %}{{ t }}{% endmacro %}\n{{ m(now) }}!",
        "{% set ns = namespace(t='') %}\n{% set ns.t = now %}{{ ns.t }}!",
        "\n{% for i in items if i == now %}x{% endfor %}!",
        "\n{{ dropped(now) }}!",
    ];
    check::<Jinja>(&catalog![Jinja], ["{{ cache() }}", "{{ role('user') }}"], &accepted, &refused);
}
