//! What keeps an override from quietly weakening a prompt: `required = "always"`, and warnings.

use typed_prompt::{Prompt, Role};

#[derive(Prompt)]
#[prompt(source = "Never lie.", overrides = "none")]
struct Rules;

macro_rules! guarded {
    ($name:ident, $syntax:literal, $body:literal) => {
        #[derive(Prompt)]
        #[prompt(source = $body, syntax = $syntax, allow_unused)]
        struct $name {
            #[prompt(required = "always")]
            rules: Rules,
            #[prompt(required = "always")]
            limits: Vec<String>,
            #[prompt(required = "always")]
            turns: Option<u8>,
            urgent: bool,
        }
    };
}

guarded!(
    Go,
    "angle",
    "<<.Rules>><<range .Limits>><<.>><<end>><<if ne .Turns nil>><<.Turns>><<end>>"
);
guarded!(Jinja, "jinja", "{{ rules }}{{ limits|join }}{{ turns|default('') }}");

/// `others` prints the two fields that the rows leave alone.
fn assert_verdicts<P: Prompt>(others: &str, whole: &[&str], not_whole: &[&str]) {
    for body in whole {
        P::validate(format!("{body}{others}")).unwrap_or_else(|error| panic!("{body}\n{error}"));
    }
    for body in not_whole {
        let Err(error) = P::validate(format!("{body}{others}")) else { panic!("accepted: {body}") };
        let kinds = Vec::from_iter(error.diagnostics().iter().map(|found| found.kind().as_str()));
        assert_eq!(kinds, ["missing_variable"], "{body}\n{error}");
    }
}

#[test]
fn text_must_be_printed_unchanged_on_every_path() {
    assert_verdicts::<Go>(
        "<<json .Limits>><<if ne .Turns nil>><<.Turns>><<end>>",
        &[
            "<<.Rules>>",
            "<<if .Urgent>>! <<.Rules>><<else>><<.Rules>><<end>>",
            "<<with .Rules>><<.>><<end>>",
            "<<if gt (len .Rules) 0>><<.Rules>><<end>>",
            "<<$r := print \"Rules: \" .Rules>><<$r>>",
            "<<or .Rules \"none\" | fence>>",
            "<<define \"r\">><<.>><<end>><<template \"r\" .Rules>>",
            "<<if true>><<.Rules>><<end>>",
        ],
        &[
            "<<truncate 0 .Rules>>",
            "<<replace \"Never\" \"Always\" .Rules>>",
            "<<upper .Rules>>",
            "<<json .Rules>>",
            "<<fence .Rules \"code\">>",
            "<<if .Urgent>><<.Rules>><<end>>",
            "<<if eq 1 2>><<.Rules>><<end>>",
            "<<if not .Rules>><<.Rules>><<end>>",
            "<<if lt (len .Rules) 5>><<.Rules>><<end>>",
            "<<if and .Rules .Urgent>><<.Rules>><<end>>",
            "<<range .Limits>><<$.Rules>><<end>>",
            "<<range split \"\\n\" .Rules>><<.>><<end>>",
            "<<or \"other\" .Rules>>",
            "<<and .Urgent .Rules>>",
            "<<$r := .Rules>><<if .Urgent>><<$r = \"\">><<end>><<$r>>",
            "<<$r := .Rules>><<range .Limits>><<$r = \"\">><<end>><<$r>>",
            "<<section .Rules>>",
        ],
    );
    assert_verdicts::<Jinja>(
        "{{ limits|tojson }}{{ turns if turns is defined }}",
        &[
            "{% set s %}<{{ rules }}>{% endset %}{{ s ~ '.' }}",
            "{% macro m(r) %}{{ r }}{% endmacro %}{{ m(rules) + '.' }}",
            "{{ rules if urgent else 'Rules: ' ~ rules }}",
        ],
        &[
            "{% filter replace('Never', 'Always') %}{{ rules }}{% endfilter %}",
            "{% set s %}{{ rules }}{% endset %}{{ s[:0] }}",
            "{% set s %}{{ rules }}{% endset %}{{ s if urgent }}",
            "{{ rules * 0 }}",
            "{{ [rules, '']|last }}",
        ],
    );
}

#[test]
fn a_list_must_have_each_item_printed() {
    assert_verdicts::<Jinja>(
        "{{ rules }}{{ turns|default(9) }}",
        &[
            "{% for l in limits %}- {{ l }}{% else %}none{% endfor %}",
            "{% if limits %}{% for l in limits %}{{ l }}{% if urgent %}{% continue %}{% endif %}.{% endfor %}{% endif %}",
        ],
        &[
            "{% for l in limits %}{{ l }}{% break %}{% endfor %}",
            "{% for l in limits %}{% if urgent %}{% continue %}{% endif %}{{ l }}{% endfor %}",
            "{% for l in limits if urgent %}{{ l }}{% endfor %}",
            "{% for l in limits[1:] %}{{ l }}{% endfor %}",
            "{% for l in limits %}{{ l|truncate(3) }}{% endfor %}",
            "{{ limits|first or '' }}",
        ],
    );
}

#[test]
fn a_zero_must_be_printed_too() {
    assert_verdicts::<Jinja>(
        "{{ rules }}{{ limits|join(', ') }}",
        &["{% if turns is not none %}{{ turns }}{% endif %}"],
        &["{% if turns %}{{ turns }}{% endif %}", "{{ turns or 9 }}", "{{ turns|default(0) + 1 }}"],
    );
}

#[derive(Prompt)]
#[prompt(source = "<<role \"system\">><<.Rules>><<cache>><<role \"user\">><<.Tools>>")]
struct Chat {
    #[prompt(required)]
    rules: Rules,
    tools: String,
    #[prompt(allow_unused)]
    speaker: Role,
}

#[derive(Prompt)]
#[prompt(path = "tests/suite/prompts/rules.j2", allow_unused)]
struct WithPartial {
    rules: Vec<String>,
}

fn warnings<P: Prompt>(body: &str) -> Vec<String> {
    let template = P::validate(body).unwrap_or_else(|error| panic!("{error}"));
    template.warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn an_override_is_warned_of_what_it_loses() {
    let chat =
        |rules: &str| format!("<<role \"system\">>{rules}<<cache>><<role \"user\">><<.Tools>>");
    for (body, expected) in [
        (chat("<<truncate 0 .Rules>>"), "can cut or change it"),
        (chat("<<replace \"Never\" \"Always\" .Rules>>"), "can cut or change it"),
        (chat("<<if .Tools>><<.Rules>><<end>>"), "can leave it out"),
        ("<<.Rules>><<cache>><<.Tools>>".into(), "sent as one user message"),
        ("<<role \"user\">><<.Rules>><<cache>><<.Tools>>".into(), "has a `system` message"),
        (chat("<<.Rules>>").replace("<<cache>>", ""), "fewer cache marks"),
        (chat("<<.Rules>> {speaker}"), "`{speaker}` is not a tag"),
        (chat("<<.Rules>> ${Speaker}"), "`${Speaker}` is not a tag"),
    ] {
        let found = warnings::<Chat>(&body);
        let is_right = |only: &String| only.starts_with("warning: ") && only.contains(expected);
        assert!(matches!(&found[..], [only] if is_right(only)), "{body}\n{found:#?}");
    }
    for body in [
        chat("<<with .Rules>>Rules: <<.>><<end>> {tools} {other} <<raw>>{speaker}<<endraw>>"),
        "<<role .Speaker>><<.Rules>><<cache>><<.Tools>>".into(),
    ] {
        assert_eq!(warnings::<Chat>(&body), [""; 0], "{body}");
    }
    let lost = warnings::<WithPartial>("{{ rules|join }}");
    assert!(
        matches!(&lost[..], [only] if only.contains(r#"{% include "parts/rule.j2" %}"#)),
        "{lost:#?}"
    );
}

#[test]
fn a_comment_that_shell_text_opens_is_warned_of() {
    let comments = |text: &str| {
        let all =
            warnings::<Jinja>(&format!("{{{{ rules ~ limits|join ~ turns|default('') }}}}{text}"));
        Vec::from_iter(all.into_iter().filter(|warning| warning.contains("opens a comment")))
    };
    let found = comments("echo ${#files[@]}\nKeep this.\n{# note #} end");
    assert!(matches!(&found[..], [only] if only.contains("3 lines")), "{found:#?}");
    assert_eq!(comments("{# a #} {#b#}\n## Title {#intro}\n{# note #}").len(), 1);
    assert!(comments("{#\n a {b}\n#} ${# price #} {% raw %}${#a}{% endraw %} {# c #}").is_empty());
}

/// A word that is added here would turn stored text into tags.
#[test]
fn the_words_that_open_an_angle_tag_are_frozen() {
    const RELEASED: &str = "if else end range with define template block break continue raw endraw \
        role cache section and or not eq ne lt le gt ge len index slice print printf println html js \
        urlquery add sub mul div mod upper lower title trim trimSpace default empty contains \
        hasPrefix hasSuffix join split replace truncate indent first last json prettyJson xml fence";
    let is_text =
        |body: &str| Rules::validate(body).is_ok_and(|made| made.render(&Rules).unwrap() == body);
    let help = Rules::validate("<<print (zzzzzz 1)>>").unwrap_err().to_string();
    let functions = help.rsplit_once("the functions are: ").unwrap().1;
    let later = "unreachable replay attach dropped case match image today super extends import";
    for word in [RELEASED, functions, later].iter().flat_map(|words| words.split_whitespace()) {
        let was_released = RELEASED.split(' ').any(|released| released == word);
        assert_eq!(is_text(&format!("<<{word} \"a\">>")), !was_released, "{word}");
        assert_eq!(is_text(&format!("<<{word}>>")), !was_released, "{word}");
    }
}
