//! What is read, with which repair, and what is refused.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use prompt_reply::{RepairKind as Did, ReplyErrorKind as Why, ReplySchema, ReplyType, parse};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::types::{Adjacent, External, Internal, Label, Note, Untagged};

/// Both the type and its schema alone must read the reply, and list the repair.
#[track_caller]
fn reads<T: ReplyType + Serialize>(reply: &str, expected: Value, repair: Did) {
    let write = |value| json!(serde_json::from_value::<T>(value).unwrap());
    let typed = parse::<T>(reply).unwrap_or_else(|error| panic!("{reply}: {error}"));
    let expected = write(expected);
    assert_eq!(json!(typed.value()), expected, "{reply}");
    assert!(typed.repairs().iter().any(|r| r.kind() == repair), "{reply}: {:?}", typed.repairs());
    assert_eq!(write(ReplySchema::of::<T>().parse(reply).unwrap().into_value()), expected);
}

#[track_caller]
fn refuses<T: ReplyType + Serialize>(kind: Why, replies: &[&str]) {
    for reply in replies {
        let typed = parse::<T>(reply).map(|read| json!(read.value()));
        assert_eq!(typed.map_err(|error| error.kind()), Err(kind), "{reply}");
        assert_eq!(ReplySchema::of::<T>().parse(reply).unwrap_err().kind(), kind, "{reply}");
    }
}

#[test]
fn text_in_any_quotes() {
    for (written, text, repair) in [
        ("'it's the dogs' bowl'", "it's the dogs' bowl", Did::StrayQuote),
        (r#""she said "go", then left""#, r#"she said "go", then left"#, Did::StrayQuote),
        (r#""f("a", "b")""#, r#"f("a", "b")"#, Did::StrayQuote),
        (r#""a 9" nail""#, r#"a 9" nail"#, Did::StrayQuote),
        ("“so “odd” – yes”", "so “odd” – yes", Did::OtherQuotes),
        ("'''\n    if a:\n      b\n  '''", "if a:\n  b", Did::OtherQuotes),
        ("```sh\nls \\n\n```", "ls \\n", Did::OtherQuotes),
        ("\"one\ntwo\"", "one\ntwo", Did::RawControl),
        (r#""D:\Work\users""#, r"D:\Work\users", Did::StrayBackslash),
        ("http://a.example/b // where", "http://a.example/b", Did::Comment),
        ("1.50", "1.50", Did::AsText),
        ("['x']", "x", Did::Unwrapped),
    ] {
        reads::<Note>(&format!("{{\"text\": {written}\n}}"), json!({"text": text}), repair);
    }
}

#[test]
fn structs() {
    for (reply, repair) in [
        (
            "See [1] and {this}:\n```json\n{\"text\": \"a\", \"count\": 2}\n```",
            Did::SurroundingText,
        ),
        ("\u{FEFF}{\r\n\"text\": \"a\"\r\n\"count\": 2\r\n}", Did::MissingComma),
        ("<Think>{text: 'b'} or {\"</Think>{text: 'a', count: 2}", Did::Reasoning),
        ("Perhaps {\"text\": \"b\"}, or {\"text\" no</think>{text: 'a', count: 2}", Did::Reasoning),
        ("{text: a, /* two */ count: 2,}", Did::TrailingComma),
        (r#"{"text": "a", "Count": 2}"#, Did::KeySpelling),
        (r#"{"count": 2, "text": "a"} I chose "count": 2, as asked."#, Did::SurroundingText),
        (r#"{"text": "a", "count": " 2"}"#, Did::Converted),
        (r#"{"text": "a", "count": 0.2e1}"#, Did::Converted),
        (r#"{"text": "a", "count": 2, "done": null}"#, Did::NullAsAbsent),
        (r#"{"text": "a", "count": 2, "mood": "good"}"#, Did::UnknownKey),
        (r#"{"text": "a", "count": 2, "text": "a"}"#, Did::Repeated),
        (r#"{"note": {"text": "a", "count": 2}}"#, Did::Unwrapped),
        ("{'text': 'a', 'count': 2, 'done': False}", Did::PythonLiteral),
    ] {
        reads::<Note>(reply, json!({"text": "a", "count": 2}), repair);
    }
}

#[test]
fn lists_and_enums() {
    reads::<Vec<u8>>(r#"{"sizes": [1, 2]}"#, json!([1, 2]), Did::Unwrapped);
    reads::<Vec<Label>>("Ham", json!(["ham"]), Did::Wrapped);
    reads::<Vec<Note>>("{text: a}\n{text: b}", json!([{"text": "a"}, {"text": "b"}]), Did::Wrapped);
    reads::<External>("{move: (1, '-2')}", json!({"Move": [1, -2]}), Did::PythonLiteral);
    reads::<Label>("<answer>ham</answer>", json!("ham"), Did::SurroundingText);
    reads::<External>("stop", json!("Stop"), Did::NameSpelling);
    let write = json!({"type": "Write", "text": "a"});
    reads::<Internal>("{Text: a, type: WRITE}", write, Did::NameSpelling);
    let sum = json!({"op": "Sum", "args": [{"op": "Number", "args": 1234.5}]});
    reads::<Adjacent>("{op: sum, args: {op: number, args: '1,234.5'}}", sum, Did::Wrapped);
    reads::<Untagged>(r#"{"from": 1, "to": "2"}"#, json!({"from": 1, "to": 2}), Did::Converted);
}

#[test]
fn answers_in_sentences() {
    for reply in ["It is a partial refund.", "**Partial-Refund**, because it is not all broken"] {
        reads::<Label>(reply, json!("partial_refund"), Did::FromSentence);
    }
    reads::<i32>("The total is -1,200.", json!(-1200), Did::FromSentence);
    reads::<Label>("Spam is the best match.", json!("spam"), Did::FromSentence);
    reads::<bool>("**Answer:** no", json!(false), Did::Converted);
    reads::<bool>("Yes.", json!(true), Did::Converted);
    reads::<String>("<think>hm</think>\nUse {a} <think>", json!("Use {a} <think>"), Did::Reasoning);
    let doubtful = [
        "It isn't spam",
        "Spam? No.",
        "Spam. No, wait.",
        "spam: no",
        "Spam: negative",
        "Spam: 0%",
        "Spam: ❌",
        "Spam is unsolicited mail. This one is legitimate.",
        "It is far from spam",
        "It is not:\nspam",
        "Spam filters pass it",
        "Spam is unlikely",
        "Maybe it is spam",
        "Das ist kein Spam",
        "!spam",
        "It would be a mistake to class it as spam.",
        "The last one was spam. This one is fine.",
        "Spam, but only in part",
        "spam or ham",
    ];
    refuses::<Label>(Why::Ambiguous, &doubtful);
    refuses::<Label>(Why::NoAnswer, &["non-spam", "not_spam", "spam-free", ""]);
    refuses::<bool>(Why::Ambiguous, &["not true", "That is true or false"]);
    refuses::<f64>(
        Why::NoAnswer,
        &["3,14", "1,234", "50%", "5 million", "1/2", "(5)", "It is under 5"],
    );
}

#[test]
fn nothing_is_lost_or_invented() {
    refuses::<Note>(
        Why::CutShort,
        &["{text: 'a'} {\"text\": \"b", "<think>{text: 'a'}", "{text: a"],
    );
    let ambiguous = [
        "{text: 'a'} or rather {text: 'b'}",
        r#"{"text": "a", "Text": "b"}"#,
        r#"{"text": "a", "cuont": 2}"#,
        "{text: fine, however: slow}",
        "{\"text\": \"a\", \"done\": true}\nCorrection: \"done\": false",
        r#"{"text": "a", "arguments": {"count": 2}}"#,
    ];
    refuses::<Note>(Why::Ambiguous, &ambiguous);
    let broken = [
        r#"{"text": "a, "count": 2}"#,
        r#"{"text": "a"}, "count": 2}"#,
        r#"{"text": "a" + "b"}"#,
        "{\"text\":\"if (c == \"}\") {\n depth--;",
        r#"{"text":"echo "} done" > a.txt && ec"#,
        r#"{"text": "D:\Work\new"}"#,
        r#"{"text": "\ud83d!"}"#,
        r#"{"text": "use {"a": "b", "c": 1} here"}"#,
        "{text: a count: 2}",
        "{text: one, two}",
        "{\"text\" 1, \"inner\": {\"text\": \"a\"}}",
    ];
    refuses::<Note>(Why::Syntax, &broken);
    let mismatched = [
        r#"{"text": "a", "count": 2.5}"#,
        r#"{"text": "a", "count": 2.0000000000000000001}"#,
        r#"{"text": "a", "Count": "few"}"#,
        r#"{"text": null}"#,
        r#"{"text": string}"#,
        "{text: 'a'} No: {text: 'a', count: many}",
    ];
    refuses::<Note>(Why::Mismatch, &mismatched);
    refuses::<Note>(Why::Invalid, &[r#"{"text": "a", "count": 256}"#]);
    refuses::<Note>(Why::Missing, &["{}", r#"{"count": 1}"#]);
    let lists = ["[a, b, ...]", "['a' 'b']", "['a'], 'b']", "['a', // ... 9 more\n]", "[a,,b]"];
    refuses::<Vec<String>>(Why::Syntax, &lists);
    refuses::<Vec<String>>(Why::NoAnswer, &["I cannot help [sorry]", "- [ ] none"]);
    refuses::<Vec<String>>(Why::Mismatch, &["\"a, b\"", "null", r#"{"errors": ["down"]}"#]);
    refuses::<Vec<Note>>(
        Why::Ambiguous,
        &["{text: a} {text: a}", "{text: a}\nWait, instead:\n{text: b}"],
    );
    refuses::<Vec<Vec<u8>>>(Why::Mismatch, &["[1, 2]"]);
    refuses::<bool>(Why::Mismatch, &[r#"{"unsafe": true}"#]);
    refuses::<BTreeMap<String, u8>>(Why::Ambiguous, &[r#"{"a": 1, "a": 2}"#]);
    refuses::<Untagged>(Why::Mismatch, &[r#"{"from": 1, "to": "end"}"#]);
    refuses::<Internal>(Why::Mismatch, &[r#"{"type": "Delete", "path": "a"}"#]);
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
struct Host {
    #[serde(alias = "ip")]
    address: Option<Ipv4Addr>,
    #[schemars(range(min = 1, max = 5))]
    rank: Option<u8>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Größe {
    cm: u8,
}

#[test]
fn the_type_has_its_say() {
    reads::<Vec<Größe>>("[{cm: 1}]", json!([{"cm": 1}]), Did::Unquoted);
    let aliased = parse::<Host>("{ip: '10.0.0.1', rank: 1}").unwrap();
    assert_eq!(aliased.value().address, Some(Ipv4Addr::new(10, 0, 0, 1)));
    let error = parse::<Host>(r#"{"address": "10.0"}"#).unwrap_err();
    assert_eq!((error.kind(), error.problems()[0].path()), (Why::Invalid, "address"));
    refuses::<Host>(Why::NoAnswer, &["Sorry, I cannot fill in {} without a query."]);
    refuses::<Host>(Why::Mismatch, &[r#"{"address": false}"#, "{'address': nan}", "{rank: 1.000}"]);
    refuses::<Host>(Why::Invalid, &[r#"{"rank": 6}"#]);
    refuses::<Host>(Why::Mismatch, &[r#"{"error": "overloaded"}"#]);
}

#[test]
fn repairs_and_feedback_say_what_and_where() {
    let read = parse::<Vec<Note>>("[{\"text\": \"é\",\n \"count\": \"2\"},]").unwrap();
    let expected = [
        "line 2, column 11, at `[0].count`: converted a value that was written another way",
        "line 2, column 15: skipped a trailing comma",
    ];
    assert_eq!(Vec::from_iter(read.repairs().iter().map(ToString::to_string)), expected);

    let error = parse::<Vec<Note>>("[{text: a, count: 1.5}, {done: true}]").unwrap_err();
    let expected = "Your reply could not be used:\n\
        - `[0].count`: expected a whole number, found 1.5\n\
        - `[1]`: `text` is missing; add it, as a string\n\
        Send the whole answer again with only this corrected, and no other text.";
    assert_eq!(error.feedback(), expected);
}
