//! The example of a coding agent: what it renders, and the changes to its data that fail its build.

use crate::scratch::{Scratch, line_in};

const PROGRAM: &str = include_str!("../../examples/coding_agent.rs");
const TEMPLATE: &str = include_str!("../../examples/prompts/coding_agent.j2");
const TEMPLATE_PATH: &str = "examples/prompts/coding_agent.j2";

const RENDERED: &str = "\
You work in /srv/calendar, for at most 40 turns.
So far you ran 3 commands and spent $1.42.

Earlier turns were summarized.
The user said: Fix the date tests.
`cargo test` failed with 101 after 1m 30s:
```
leap_year ... FAILED
1 passed; 1 failed
```
You edited src/date.rs:
```diff
-year % 4 == 0
+year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
```
`cargo test` passed in 4s.
`cargo bench` was stopped after 10m.

Still to do:
9. Run clippy
10. Write the summary
";

#[test]
fn a_change_to_the_data_fails_the_build_at_the_templates_line() {
    assert!(!PROGRAM.contains("json"), "all of its data is checked");
    let scratch = Scratch::package_with_serde("coding-agent");
    scratch.write(TEMPLATE_PATH, TEMPLATE);
    scratch.write("src/main.rs", PROGRAM);
    assert_eq!(scratch.run().trim_end(), RENDERED.trim_end());

    for (old, new, tag, word) in [
        ("FileEdited { path", "FileEdited { file", "event.path", "`file`"),
        ("Failed { code", "Failed { status", "event.outcome.code", "`status`"),
        ("    Compacted,\n}", "    Compacted,\n    Paused,\n}", "unreachable(event)", "`paused`"),
        (
            "    Passed,\n",
            "    Passed,\n    Killed(u8),\n",
            "unreachable(event.outcome)",
            "`Killed`",
        ),
    ] {
        scratch.write("src/main.rs", PROGRAM.replace(old, new));
        let (errors, line) =
            (scratch.errors(), TEMPLATE.lines().position(|line| line.contains(tag)));
        let [error] = &errors[..] else { panic!("{new}: {errors:#?}") };
        assert_eq!(line_in(error, TEMPLATE_PATH), line.map(|line| line + 1), "{error}");
        assert!(error.contains(word), "{error}");
    }
}
