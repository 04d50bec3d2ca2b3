//! `replay`, `attach` and loops over `Messages`.

use serde_json::{Value, json};
use typed_prompt::{Catalog, Media, Message, Messages, Part};

use super::Refused;

fn history() -> Value {
    let call = json!({"id": "a", "type": "function", "function": {"name": "f", "arguments": "{}"}});
    json!([
        {"role": "user", "content": " Hi "},
        {"role": "assistant", "content": "Wait.", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": "7"},
    ])
}

/// Each message as `role:part+part`, with `!` for a cache mark.
fn outline(messages: &Messages) -> String {
    let line = |message: &Message| {
        let part = |part: &Part| part.as_text().map_or_else(|| format!("<{part}>"), str::to_owned);
        let parts = Vec::from_iter(message.parts().iter().map(part)).join("+");
        format!(
            "{}:{parts}{}",
            message.role(),
            if message.is_cache_breakpoint() { "!" } else { "" }
        )
    };
    let whole = "user: Hi |assistant:Wait.+<[tool call: f]>|user:<[tool result: a]>";
    Vec::from_iter(messages.iter().map(line)).join("|").replace(whole, "HISTORY")
}

/// Makes a test of each `name: body => outline for the full data, outline for the empty data;`.
macro_rules! requests {
    ($settings:tt $($name:ident: $body:literal => $full:literal, $empty:literal;)+) => {$(
        #[test]
        fn $name() {
            use typed_prompt::Prompt;
            use $crate::table::fields::{Intro, Quote};
            case!((source = $body), $settings);
            let catalog = Catalog::from_manifest(typed_prompt::catalog![Case].manifest()).unwrap();
            let untyped = catalog.get("case").unwrap().validate($body).unwrap();
            for (is_full, expected) in [(true, $full), (false, $empty)] {
                let data = json!({
                    "history": if is_full { history() } else { json!([]) },
                    "photo": is_full.then(|| json!({"media_type": "image/png", "data": "AAE="})),
                    "text": "[tool call: f]",
                    "intros": if is_full { json!([{"name": "A"}, {"name": "B"}]) } else { json!([]) },
                    "quote": {"page": ""},
                });
                let case = Case {
                    history: Messages::from_openai(&data["history"]).unwrap(),
                    photo: is_full.then(|| Media::from_bytes("image/png", [0, 1])),
                    text: "[tool call: f]",
                    intros: if is_full { vec![Intro { name: "A" }, Intro { name: "B" }] } else { vec![] },
                    quote: Quote { page: "".into() },
                    relayed: None,
                    lookalike: None,
                };
                assert_eq!(outline(&case.messages()).replace(&case.quote.render(), "QUOTE"), expected);
                super::assert_renders(&case, $body, &untyped.render(&data).unwrap());
                assert_eq!(untyped.messages(&data).unwrap(), case.messages());
            }
        }
    )+};
}

requests! { (request syntax = "angle")
    history_is_replayed_whole: "<<role \"system\">>S\n<<replay .History>>\n<<.Text>>"
        => "system:S|HISTORY|user:[tool call: f]", "system:S|user:[tool call: f]";
    cache_marks_the_end_of_a_replay: "S<<$all := .History>><<$all | replay>>\n<<cache>>\n<<role \"assistant\">>A"
        => "user:S|HISTORY!|assistant:A", "user:S!|assistant:A";
    nested_prompts_keep_roles_and_marks: "<<range $x := .Intros>><<replay $x>><<end>>Go"
        => "system:I am A.!|assistant:Ready.|system:I am B.!|assistant:Ready.|user:Go", "user:Go";
    a_nested_prompt_is_still_text: "<<with $x := first .Intros>><<.>><<replay $x>><<end>>"
        => "user:I am A.\n\nReady.|system:I am A.!|assistant:Ready.", "";
    a_replayed_prompt_keeps_its_fence: "<<role \"system\">><<replay .Quote>>" => "user:QUOTE", "user:QUOTE";
    media_is_attached_in_place: "\n a <<section>>\n <<with $x := .Photo>><<attach $x>>\n<<attach $x>><<end>> b "
        => "user:a\n\n+<[media: image/png]>+<[media: image/png]>+ b", "user:a\n\nb";
    the_words_alone_are_text: "<<replay>> <<attach .>>" => "user:<<replay>> <<attach .>>", "user:<<replay>> <<attach .>>";
    a_loop_reads_roles_and_text: "<<len .History>><<range .History>> <<.Role>>=<<.Content>><<end>>"
        => "user:3 user= Hi  assistant=Wait. user=", "user:0";
}

requests! { (request syntax = "go")
    go_replays_and_attaches: "{{replay .History}}{{if .Photo}}{{.Photo.MediaType}} {{attach .Photo}}{{end}}"
        => "HISTORY|user:image/png+<[media: image/png]>", "";
}

requests! { (request syntax = "jinja")
    jinja_replays_and_attaches: "{% for one in intros[:1] %}{{ replay(one) }}{% endfor %}{{ replay(history) }}{% if photo %}{{ attach(photo) }}{% endif %}"
        => "system:I am A.!|assistant:Ready.|HISTORY|user:<[media: image/png]>", "";
    jinja_replays_in_a_macro: "{% macro m(x) %}{{ replay(x) }}{% endmacro %}{{ m(history) }}{{ m(quote) }}"
        => "HISTORY|user:QUOTE", "user:QUOTE";
    a_macro_wins: "{% macro replay(x) %}<{{ x }}>{% endmacro %}{{ replay(1) }} " => "user:<1> ", "user:<1> ";
    jinja_rebuilds_text_turns: "{% for m in history %}{{ role(m.role) }}{{ m.content|trim }}{% endfor %}"
        => "user:Hi|assistant:Wait.", "";
}

pub const REFUSED: &[Refused] = &[
    refused! { (request syntax = "angle") default "-"
        "a\n<<replay .Text>>" => variable_type_mismatch, 2, "as it is";
        "a\n<<replay (slice .History 1)>>" => variable_type_mismatch, 2, "split a call";
        "a\n<<replay (or .History (slice .History 1))>>" => variable_type_mismatch, 2, "split a call";
        "<<$h := .History>>\n<<$h = slice .History 1>><<replay $h>>" => variable_type_mismatch, 2, "";
        "<<range $x := .History>>\n<<replay $x>><<end>>" => variable_type_mismatch, 2, "split a call";
        "a\n<<replay (trim .Quote)>>" => variable_type_mismatch, 2, "as it is";
        "<<range .Intros>>\n<<replay (or . $.Text)>><<end>>" => variable_type_mismatch, 2, "as it is";
        "<<range .Intros>><<$p := .>><<$p = $.Text>>\n<<replay $p>><<end>>" => variable_type_mismatch, 2, "as it is";
        "<<with $x := .Relayed>>\n<<replay $x>><<end>>" => variable_type_mismatch, 2, "as it is";
        "a\n<<replay .History .Text>>" => syntax_error, 2, "replay .Field";
        "a\n<<len (replay .History)>>" => syntax_error, 2, "replay .Field";
        "a\n<<.History>>" => variable_type_mismatch, 2, "<<replay .History>>";
        "a\n<<attach .Text>>" => variable_type_mismatch, 2, "`Media`";
        "a\n<<attach .Photo>>" => variable_type_mismatch, 2, "with";
        "<<with $x := .Lookalike>>\n<<attach $x>><<end>>" => variable_type_mismatch, 2, "`Media`";
        "<<with $x := or .Photo .Lookalike>>\n<<attach $x>><<end>>" => variable_type_mismatch, 2, "`Media`";
        "<<with .Photo>>\n<<attach .>><<end>>" => syntax_error, 2, "<<attach $item>>";
        "<<range .Intros>>\n<<replay .>><<end>>" => syntax_error, 2, "<<replay $item>>";
        "<<with .Photo>>\n<<.>><<end>>" => variable_type_mismatch, 2, "attach";
    },
    refused! { (request syntax = "jinja") default "-"
        "a\n{{ replay(history[1:]) }}" => variable_type_mismatch, 2, "split a call";
        "a\n{{ replay(history|reverse) }}" => variable_type_mismatch, 2, "split a call";
        "a\n{{ replay(history|sort(attribute='role')) }}" => variable_type_mismatch, 2, "split a call";
        "a\n{{ replay(history|selectattr('content')) }}" => variable_type_mismatch, 2, "split a call";
        "a\n{{ replay(history + history) }}" => variable_type_mismatch, 2, "split a call";
        "{% set x %}\n{{ replay(history) }}{% endset %}{{ x }}" => syntax_error, 2, "tag of its own";
        "a\n{{ attach(text)|upper }}" => syntax_error, 2, "tag of its own";
    },
    refused! { (request syntax = "angle") name (required = "always") default "<<replay .History>>"
        "<<len .History>>" => missing_variable, 1, "";
        "<<if .Text>><<replay .History>><<end>>" => missing_variable, 1, "";
    },
];
