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
        ("yaml", "goal: a\ngoal: b", "give each key once"),
        ("toml", "goal = 'a'\ngoal = 'b'", "duplicate key (`goal`) at line 2"),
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
fn pasted_text_is_refused_with_its_cause() {
    for (extension, data, cause) in [
        ("json", "```json\n{}\n```", "code fence"),
        ("json", "\n", "is empty"),
        ("json", "{\"goal\": NaN}", "finite"),
        ("json", "{\u{201c}goal\u{201d}: 1}", "curly quotes"),
        ("yaml", "goal:\u{a0}a\ntasks: []", "no-break space"),
        ("toml", "goal =\u{a0}'a'", "no-break space"),
    ] {
        plan(extension, data).stops(1, cause);
    }
}

#[test]
fn depth_and_size_are_limited() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    for depth in [70, 100_000] {
        plan("json", nested(depth)).stops(1, "nested more than 64 deep");
        plan("yaml", nested(depth)).stops(1, "nested more than 64 deep");
        plan("yaml", "- ".repeat(depth)).stops(1, "nested more than 64 deep");
        plan("toml", format!("a = {}", nested(depth))).stops(1, "nested more than 64 deep");
        plan("toml", format!("{}a = 1", "a.".repeat(depth))).stops(1, "nested more than 64 deep");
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
    plan("yaml", bomb("x")).stops(1, "more than 1000000 values");
    plan("yaml", bomb(&"x".repeat(100_000))).stops(1, "more than 32 MiB of text");
    let merges = format!("- &a {{k: 1}}\n{}", "- <<: *a\n".repeat(10_001));
    plan("yaml", merges).stops(1, "10000 merges");
}
