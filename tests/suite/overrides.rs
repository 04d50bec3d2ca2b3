//! `Template`, its diagnostics and warnings, and partials.

use typed_prompt::{Limits, Prompt, Template};

#[derive(Prompt)]
#[prompt(
    path = "tests/suite/prompts/brief.tmpl",
    name = "brief",
    group = "Tests",
    overrides = "operator"
)]
struct Brief<'a> {
    #[prompt(required, example = "ship")]
    goal: &'a str,
    #[prompt(example = ["be brief"])]
    rules: &'a [&'a str],
    #[prompt(allow_unused)]
    spare: u8,
}

const BRIEF: Brief<'_> = Brief { goal: "ship", rules: &["a", "b"], spare: 1 };

#[test]
fn a_template_is_shared_between_threads_and_renders_borrowed_data() {
    fn shareable<T: Send + Sync + Clone + 'static>(value: &T) -> T {
        value.clone()
    }
    let template: Template<Brief<'static>> = Brief::validate("<<.Goal>>!").unwrap();
    let copy = shareable(&template);
    let thread = std::thread::spawn(move || {
        let goal = String::from("local");
        copy.render(&Brief { goal: &goal, ..BRIEF })
    });
    assert_eq!(thread.join().unwrap().unwrap(), "local!");
}

#[test]
fn render_into_appends_and_a_failure_appends_nothing() {
    let mut out = String::from("> ");
    BRIEF.render_into(&mut out);
    assert_eq!(out, "> ship\n- A\n- B\n");

    let template = Brief::validate_with("<<.Goal>>!", Limits::new().output_bytes(5)).unwrap();
    template.render_into(&BRIEF, &mut out).unwrap();
    let error = template.render_into(&Brief { goal: "ships", ..BRIEF }, &mut out).unwrap_err();
    assert_eq!(error.kind().as_str(), "rendering_failed");
    assert_eq!(out, "> ship\n- A\n- B\nship!");
}

#[test]
fn warnings_name_only_what_the_default_uses() {
    let template = Brief::validate("<<.Goal>>").unwrap();
    let unused = |template: &Template<_>| {
        let all = template.warnings().iter().cloned();
        Vec::from_iter(all.filter(|warning| warning.kind().as_str() == "unused_variable"))
    };
    let [warning] = &unused(&template)[..] else { panic!("{:?}", template.warnings()) };
    assert!(warning.message().contains("`Rules`"), "{warning}");
    assert!(unused(&Brief::validate("<<.Goal>><<len .Rules>>").unwrap()).is_empty());
}

#[test]
fn a_required_value_may_reach_the_output_by_any_route() {
    for (body, expected) in [
        ("<<.Goal | upper>>", "SHIP"),
        ("<<with .Goal>><<.>><<end>>", "ship"),
        ("<<$g := \"\">><<$g = .Goal>><<$g>>", "ship"),
        ("<<block \"b\" .>><<printf \"%q\" .Goal>><<end>>", "\"ship\""),
        ("<<range split \"h\" .Goal>><<.>><<end>>", "sip"),
        ("<<json .>>", r#"{"goal":"ship","rules":["a","b"],"spare":1}"#),
    ] {
        assert_eq!(Brief::validate(body).unwrap().render(&BRIEF).unwrap(), expected);
    }
}

#[test]
fn independent_mistakes_come_together_with_columns_in_characters() {
    let error = Brief::validate("éé <<.Gaol>>\n<<uper .Goal>>\n\t<<.Rules>>").unwrap_err();
    let found = error.diagnostics().iter().map(|d| (d.kind().as_str(), d.line(), d.column()));
    assert_eq!(
        Vec::from_iter(found),
        [("unauthorized_variable", 1, 7), ("syntax_error", 2, 3), ("variable_type_mismatch", 3, 4)]
    );
    assert!(error.to_string().contains("1 | éé <<.Gaol>>\n  "), "{error}");
    assert!(error.to_string().contains("|       ^^^^\n"), "{error}");
}

#[test]
fn an_override_uses_the_partials_of_its_default() {
    crate::table::assert_renders(&BRIEF, include_str!("prompts/brief.tmpl"), "ship\n- A\n- B\n");
    let template = Brief::validate("<<template \"parts/item.tmpl\" .Goal>>").unwrap();
    assert_eq!(template.render(&BRIEF).unwrap(), "- SHIP\n");
}

#[test]
fn a_partial_is_checked_at_each_use() {
    let body = "<<template \"parts/item.tmpl\" .Goal>>\n<<template \"parts/item.tmpl\" .Spare>>";
    let error = Brief::validate(body).unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert_eq!(only.kind().as_str(), "variable_type_mismatch");
    assert_eq!(only.partial(), Some("parts/item.tmpl"));
}

#[test]
fn an_override_never_reads_a_file() {
    for name in ["parts/other.tmpl", "tests/suite/prompts/parts/other.tmpl", "../main.rs"] {
        let error = Brief::validate(format!("<<.Goal>><<template {name:?}>>")).unwrap_err();
        assert_eq!(error.diagnostics()[0].kind().as_str(), "syntax_error", "{name}");
    }
}

#[test]
fn the_help_for_a_list_suggests_join_only_if_join_takes_it() {
    #[derive(Prompt)]
    #[prompt(source = "<<json .Rows>>")]
    struct Grid {
        rows: Vec<Vec<u8>>,
    }
    assert!(Grid::validate("<<join \", \" .Rows>>").is_err());
    let error = Grid::validate("<<.Rows>>").unwrap_err();
    assert!(!error.diagnostics()[0].help().unwrap().contains("join"), "{error}");
}
