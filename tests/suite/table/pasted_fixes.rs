//! The fix that a help gives is pasted over the mistake, and the template then passes.

use typed_prompt::{Prompt, ValidationError};

macro_rules! prompt {
    ($module:ident, $syntax:tt) => {
        mod $module {
            case!((source = "-"), (syntax = $syntax));
        }
    };
}
prompt!(angle, "angle");
prompt!(go, "go");
prompt!(jinja, "jinja");

/// The helps of a body's errors, or else that of its first warning.
fn help<P: Prompt>(body: &str) -> Option<String> {
    let of_error = |error: ValidationError| {
        Some(Vec::from_iter(error.diagnostics().iter().filter_map(|found| found.help())).join("\n"))
    };
    P::validate(body)
        .map_or_else(of_error, |template| template.warnings().first()?.help().map(str::to_owned))
}

/// In each body, what stands between `«` and `»` is a mistake. They are mended in order, each with
/// the code that follows the first `write` in the helps.
#[track_caller]
fn assert_mended<P: Prompt>(rows: &[(&str, &str)]) {
    for &(marked, expected) in rows {
        let mut body = marked.to_owned();
        while let (Some(start), Some(end)) = (body.find('«'), body.find('»')) {
            let help = help::<P>(&body.replace(['«', '»'], "")).expect(&body);
            let fix = help.split_once("write `").and_then(|(_, rest)| rest.split_once('`'));
            body.replace_range(start..end + '»'.len_utf8(), fix.expect(&help).0);
        }
        assert_eq!(body, expected);
        assert_eq!(help::<P>(&body), None, "{body}");
    }
}

#[test]
fn what_newcomers_bring_to_jinja_is_translated() {
    assert_mended::<jinja::Case>(&[
        ("{% if user %}«<<.User.Name>>»{% endif %}", "{% if user %}{{ User.Name }}{% endif %}"),
        ("«{{.Name}}»", "{{ Name }}"),
        ("«{%- if !done %}»{% endif %}", "{%- if not done %}{% endif %}"),
        (
            "«{{ done && name != 'a || b!' ||!count }}»",
            "{{ done and name != 'a || b!' or not count }}",
        ),
        (
            "«{% if let Some(n) = &nick %}»{{ n }}{% endif %}",
            "{% if nick is defined %}{% set n = nick %}{{ n }}{% endif %}",
        ),
        (
            "«{% match status %}{% when Status::Done %}»a{% endif %}",
            "{% if status == 'Done' %}a{% endif %}",
        ),
        (
            "«{% match nick %} {% when Some with (n) %}»{{ n }}{% endif %}",
            "{% if nick is defined %}{% set n = nick %}{{ n }}{% endif %}",
        ),
        ("«{% let n = count %}»{{ n }}", "{% set n = count %}{{ n }}"),
        (
            "{% if done %}«{% else if !count %}»{% endif %}",
            "{% if done %}{% elif not count %}{% endif %}",
        ),
        ("«{{#if done}}»a«{{/if}}»", "{% if done %}a{% endif %}"),
        ("«{{#each tags}}»a«{{/each}}»", "{% for item in tags %}a{% endfor %}"),
        ("«{{\u{a0}name ~ '\u{a0}' }}»", "{{ name ~ '\u{a0}' }}"),
        ("«{% if\u{202f}done %}»{% endif %}", "{% if done %}{% endif %}"),
    ]);
}

#[test]
fn what_newcomers_bring_to_the_go_style_is_translated() {
    assert_mended::<go::Case>(&[
        ("«{{#unless done}}»a«{{/unless}}»", "{{if not .done}}a{{end}}"),
        ("«{{#each tags}}»a«{{/each}}»", "{{range .tags}}a{{end}}"),
        ("«{{\u{a0}.Name}}»", "{{ .Name}}"),
    ]);
    assert_mended::<angle::Case>(&[
        ("«{{ name }}»", "<<.Name>>"),
        ("«<<if\u{a0}.Done>>»a<<end>>", "<<if .Done>>a<<end>>"),
    ]);
}

#[test]
fn a_jinja_tag_in_another_syntax_names_the_attribute() {
    let helps = [
        help::<angle::Case>("{{ name }}"),
        help::<angle::Case>("{{ tasks[0] }}"),
        help::<angle::Case>("{% if done %}"),
        help::<go::Case>("{{ name }}"),
    ];
    for help in helps.map(Option::unwrap) {
        assert!(help.contains("syntax = \"jinja\"") && !help.contains("<<.Tasks>>"), "{help}");
    }
}

#[test]
fn handlebars_between_angles_is_still_text_but_is_warned_of() {
    let template = angle::Case::validate("{{#if done}}a{{/if}}").unwrap();
    assert!(template.warnings()[0].help().unwrap().contains("`<<if .done>>`"));
}

#[test]
fn a_partial_of_handlebars_is_translated() {
    assert!(help::<jinja::Case>("{{> part}}").unwrap().contains("`{% include \"part\" %}`"));
    assert!(help::<go::Case>("{{> part}}").unwrap().contains("`{{template \"part\" .}}`"));
}

#[test]
fn the_entries_of_json_need_parentheses() {
    assert_mended::<jinja::Case>(&[(
        "{% for key, value in extra«.items» %}{{ key }}{{ value }}{% endfor %}",
        "{% for key, value in extra.items() %}{{ key }}{{ value }}{% endfor %}",
    )]);
    let unrelated = help::<jinja::Case>("{{ extra.items[0] }}").unwrap();
    assert!(!unrelated.contains("items()"), "{unrelated}");
}

#[test]
fn a_required_list_is_given_a_tag_that_prints_it() {
    macro_rules! assert_pasted {
        ($syntax:tt, $default:tt, $required:tt, $($body:literal),+) => {{
            #[derive(Prompt)]
            #[prompt(syntax = $syntax, source = $default)]
            #[prompt(allow_unused)]
            struct Lists {
                #[prompt $required]
                tasks: Vec<super::fields::Task>,
            }
            for body in [$($body),+] {
                let help = help::<Lists>(body).unwrap();
                let tag = help.split_once("a list").unwrap().1.split('`').nth(1).unwrap();
                assert_eq!(self::help::<Lists>(tag), None, "{help}");
            }
        }};
    }
    assert_pasted!("jinja", "{{ tasks|tojson }}", (required), "-", "{{ tasks|length }}");
    assert_pasted!("angle", "<<json .Tasks>>", (required), "-", "<<len .Tasks>>");
    assert_pasted!("jinja", "{{ tasks|tojson }}", (required = "always"), "{{ tasks[:1]|tojson }}");
    assert_pasted!(
        "go",
        "{{json .Tasks}}",
        (required = "always"),
        "-",
        "{{json (slice .Tasks 1)}}"
    );
}

#[test]
fn a_fix_is_never_cut_short() {
    let words = "a long text ".repeat(8);
    let (foreign, list) = (format!("print .Name {words:?}"), format!("['{words}', name]"));
    assert_mended::<angle::Case>(&[(&format!("«{{{{{foreign}}}}}»"), &format!("<<{foreign}>>"))]);
    let joined = format!("{{{{ ({list})|join(', ') }}}}");
    assert_mended::<jinja::Case>(&[(&format!("«{{{{ {list} }}}}»"), &joined)]);

    let help = help::<jinja::Case>(&format!("{{{{ ['{}'] }}}}", words.repeat(9))).unwrap();
    assert!(help.contains("{{ VALUE|join(', ') }}") && !help.contains('…'), "{help}");
}

mod spellings_from_other_libraries {
    accepted! { (syntax = "go")
        subject_first: "{{join .Tags \"-\"}} {{truncate .Name 9}} {{toJson .Tags}}"
            => "x-y-z Ada [\"x\",\"y\",\"z\"]", "  []";
    }

    accepted! { (syntax = "jinja")
        ensure_ascii: "{{ (name ~ 'é')|tojson(ensure_ascii=False) }}" => "\"Adaé\"", "\"é\"";
    }
}
