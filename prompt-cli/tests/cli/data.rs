use crate::sandbox::{Run, Sandbox, utf16};

/// Renders the plan's default from a data file.
fn plan(extension: &str, data: impl AsRef<[u8]>) -> Run {
    let name = format!("data.{extension}");
    Sandbox::new().write(&name, data).run(&format!("render plan --data {name}"))
}

#[test]
fn files_as_people_save_them_read_alike() {
    let json = r#"{"Goal": "café\nnow",
        "DEADLINE": "2027-01-31 09:00:00", "tasks": [{"title": "no", "hours": 3.0}]}"#;
    let yaml = "# A plan\nGoal: |-\n  café\n  now\ndeadline: 2027-01-31 09:00:00\n\
                tasks:\n  - {<<: {title: no}, hours: 3.0}\n";
    let toml = "goal = \"\"\"\ncafé\nnow\"\"\"\ndeadline = 2027-01-31 09:00:00\n\
                [[Tasks]]\ntitle = 'no'\nhours = 0x3\n";
    for (extension, text) in [("JSON", json), ("yml", yaml), ("toml", toml)] {
        let windows = text.replace('\n', "\r\n");
        for bytes in [text.into(), format!("\u{feff}{windows}").into_bytes(), utf16(&windows)] {
            let expected = "Goal: café\nnow by 2027-01-31 09:00:00\n- no (3)";
            assert_eq!(plan(extension, bytes).exits(0).out, expected, "{extension}");
        }
    }
}

#[test]
fn an_optional_may_be_null_or_missing() {
    for data in ["{goal: 007, tasks: []}", "{goal: 007, tasks: [], deadline: ~}"] {
        let run = Sandbox::new().pipe(data, "render plan --data - --data-format yaml");
        assert_eq!(run.exits(0).out, "Goal: 007");
    }
}

#[test]
fn each_mistake_has_its_path() {
    let run = plan("yaml", "gaol: x\ntasks:\n  - {title: 1.10, hours: 2.5}");
    run.stops(1, "data.yaml: gaol: there is no such field\n   = help: did you mean `goal`?")
        .stops(1, "data.yaml: tasks[0].title: expected text")
        .stops(1, "data.yaml: tasks[0].hours: expected integer");
}

#[test]
fn what_could_be_misread_is_refused() {
    for (extension, data, message) in [
        ("json", "{\"goal\": \"a\",\n\"goal\": \"b\"}", "duplicate key `goal` at line 2"),
        ("yaml", "goal: a\ngoal: b", "duplicate mapping key `goal`"),
        ("yaml", "goal: {1: a, '1': b}", "duplicate key `1`"),
        ("toml", "goal = 'a'\ngoal = 'b'", "duplicate key at line 2"),
        ("json", "{\"goal\": \"a\", \"Goal\": \"b\"}", "the same field"),
        ("json", "{\"goal\": \"a\",}", "trailing comma"),
        ("yaml", "goal: a\n---\ngoal: b", "document"),
        ("yaml", "goal: !include goal.md", "tag"),
        ("yaml", "goal: .inf", "finite"),
        ("toml", "goal = nan", "not finite"),
    ] {
        plan(extension, data).stops(1, message);
    }
    plan("yaml", b"tasks: []\ngoal: caf\xE9").stops(1, "line 2: the data is not valid UTF-8");
}

#[test]
fn pasted_text_is_refused_with_its_place() {
    for (extension, data, place) in [
        ("json", "```json\n{}\n```", "at line 1 column 1"),
        ("json", "\n", "EOF while parsing"),
        ("json", "{\"goal\": NaN}", "at line 1 column 10"),
        ("json", "{\u{201c}goal\u{201d}: 1}", "at line 1 column 2"),
        ("yaml", "goal:\u{a0}a\ntasks: []", "at line 2"),
        ("toml", "goal =\u{a0}'a'", "at line 1 column 7"),
    ] {
        plan(extension, data).stops(1, place);
    }
}

#[test]
fn depth_and_size_are_limited() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let documents = |depth| {
        [
            ("json", nested(depth), "recursion limit"),
            ("yaml", nested(depth), "recursion limit"),
            ("yaml", "- ".repeat(depth), "Depth"),
            ("toml", format!("a = {}", nested(depth)), "recursion depth"),
            ("toml", format!("{}a = 1", "a.".repeat(depth)), "recursion depth"),
        ]
    };
    for (extension, data, _) in documents(70) {
        plan(extension, data).stops(1, "nested more than 64 deep");
    }
    for (extension, data, parsers_words) in documents(100_000) {
        plan(extension, data).stops(1, parsers_words);
    }
    plan("json", " ".repeat((16 << 20) + 1)).stops(1, "larger than 16 MiB");
    plan("toml", " ".repeat((4 << 20) + 1)).stops(1, "larger than 4 MiB");
}

#[test]
fn alias_bombs_are_refused() {
    let bomb = |seed: &str| {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10));
        format!("a0: &a0 {seed}\n{}", String::from_iter((1..12).map(level)))
    };
    plan("yaml", bomb("x")).stops(1, "too large or too complex");
    plan("yaml", bomb(&"x".repeat(100_000))).stops(1, "ScalarBytes");
    let merges = format!("- &a {{k: 1}}\n{}", "- <<: *a\n".repeat(10_001));
    plan("yaml", merges).stops(1, "merge_keys: 10001");
}
