//! Templates made of several files: layouts, imports, and partials named from a root folder.

use typed_prompt::Prompt;

#[derive(Prompt)]
#[prompt(path = "tests/suite/prompts/layouts/agents/planner.j2")]
struct Jinja {
    goal: &'static str,
}

#[derive(Prompt)]
#[prompt(path = "tests/suite/prompts/layouts/agents/planner.tmpl")]
struct Go {
    goal: &'static str,
}

fn overridden<P: Prompt>(prompt: &P, body: &str) -> String {
    P::validate(body).unwrap_or_else(|error| panic!("{error}")).render(prompt).unwrap()
}

#[test]
fn a_template_and_its_override_fill_the_same_layout() {
    let (jinja, go) = (Jinja { goal: "ship" }, Go { goal: "ship" });
    assert_eq!(jinja.render(), "You are careful. You plan. - ship");
    assert_eq!(go.render(), "You are careful. Do: ship");

    let body = "{% extends 'base.j2' %}{% import 'macros.j2' as m %}\
                {% block task %}{{ m.bullet(goal|upper) }}{{ m.mark }}{% endblock %}";
    assert_eq!(overridden(&jinja, body), "You are careful. - SHIP-");
    let body = r#"<<define "identity">>Be <<.Goal>>.<<end>><<template "base.tmpl" .>>"#;
    assert_eq!(overridden(&go, body), "Be ship. Wait.");
}

#[test]
fn mistakes_between_files_are_named() {
    let task = "{% block task %}{% endblock %}";
    for (body, said) in [
        ("{% extends 'base.j2' %}".to_owned(), "`task` is required"),
        (
            format!("{{% extends 'base.j2' %}}{task}{{% block identty %}}{{% endblock %}}"),
            "did you mean `identity`?",
        ),
        ("{% extends 'base.j2' %}{% block task %}{{ gaol }}{% endblock %}".to_owned(), "`goal`"),
        ("{% extends 'other.j2' %}".to_owned(), "no template named `other.j2`"),
        ("{% from 'macros.j2' import bulet %}a".to_owned(), "did you mean `bullet`?"),
        ("{% import 'macros.j2' as m %}{{ m.bullet }}".to_owned(), "call it"),
    ] {
        let Err(error) = Jinja::validate(&body) else { panic!("accepted: {body}") };
        assert!(error.to_string().contains(said), "{body}\n{error}");
    }
}

#[test]
fn text_outside_every_block_is_warned_of() {
    let body = "{% extends 'base.j2' %}Never lie.{% block task %}{{ goal }}{% endblock %}";
    let template = Jinja::validate(body).unwrap();
    assert!(template.warnings().iter().any(|warning| warning.message().contains("is not sent")));
}

#[test]
fn fields_are_named_in_any_script() {
    macro_rules! renders {
        ($($syntax:literal $body:literal),+) => {$({
            #[derive(Prompt)]
            #[prompt(syntax = $syntax, source = $body)]
            struct Named {
                größe: u8,
                ชื่อ: &'static str,
            }
            crate::table::assert_renders(&Named { größe: 7, ชื่อ: "a" }, $body, "7a");
        })+};
    }
    renders!("angle" "<<.Größe>><<.ชื่อ>>", "go" "{{.größe}}{{.ชื่อ}}", "jinja" "{{ größe }}{{ ชื่อ }}");
}
