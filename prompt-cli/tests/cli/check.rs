use serde_json::json;
use typed_prompt::Overrides;

use crate::app::v1;
use crate::sandbox::{Sandbox, utf16};

const TYPO: &str = "Hello.\nYou are <<.Nme>>.";

#[test]
fn a_mistake_is_shown_with_its_place_and_fix() {
    let run = Sandbox::new().write("identity.tmpl", TYPO).run("check identity.tmpl").exits(1);
    let expected = "\
error: `Identity` has no field `Nme`
  --> identity.tmpl:2:12
   |
 2 | You are <<.Nme>>.
   |            ^^^
   = help: did you mean `Name`?

checked 1 template: 1 error, 0 warnings
";
    assert_eq!(run.out, expected);
}

#[test]
fn no_warning_fails_the_check() {
    let sandbox = Sandbox::new();
    let run = sandbox.pipe("You are {name}.", "check - --prompt identity").exits(0);
    assert!(run.out.contains("warning: `{name}` is not a tag"), "{}", run.out);
    sandbox.write("prompts.lock.json", agent_prompts::catalog().manifest());
    let run = sandbox.pipe(
        "<<.Question>><<len .Documents>><<range .Documents>><<.Text>><<end>>",
        "check - --prompt retrieval_answer",
    );
    assert!(run.exits(0).out.contains("fewer cache marks"));
}

#[test]
fn the_json_report_keeps_its_shape() {
    let sandbox = Sandbox::new();
    let run =
        sandbox.write("identity.tmpl", TYPO).run("check identity.tmpl --format json").exits(1);
    let finding = json!({
        "severity": "error", "kind": "unauthorized_variable",
        "file": "identity.tmpl", "user": null, "prompt": "identity", "partial": null,
        "line": 2, "column": 12, "length": 3,
        "message": "`Identity` has no field `Nme`", "help": "did you mean `Name`?",
    });
    let summary = json!({ "checked": 1, "errors": 1, "warnings": 0 });
    assert_eq!(run.json(), json!({ "format": 1, "findings": [finding], "summary": summary }));
    let clean = sandbox.pipe("<<.Name>>", "check - --prompt identity --format json").exits(0);
    assert_eq!(clean.json()["findings"], json!([]));
}

#[test]
fn a_folder_gets_the_verdict_of_the_library() {
    type Files<'f> = &'f [(&'f str, &'f [u8])];
    let wide = utf16("I am\r\n<<.Name>>");
    let cases: [(Files, &[&str]); 13] = [
        (&[("Identity.MD", &wide), ("plan.tmpl.txt", b" \n")], &[]),
        (&[(".plan.tmpl", b"<<.X>>"), ("plan.tmpl~", b"<<.X>>"), (".sub/plan.md", b"<<.X>>")], &[]),
        (&[("sub/plan.md", b"<<.X>>")], &["warning unknown_prompt"]),
        (&[("safety.tmpl", b"")], &[]),
        (&[("identity.tmpl", b"Nobody.")], &["warning unused_variable"]),
        (&[("identiy.tmpl", b"x")], &["warning unknown_prompt"]),
        (&[("identity.yaml", b"<<.X>>")], &["warning unknown_prompt"]),
        (&[("identity.tmpl", TYPO.as_bytes())], &["error unauthorized_variable"]),
        (&[("identity.tmpl", b"caf\xE9 <<.Name>>")], &["error syntax_error"]),
        (&[("plan.tmpl", b"No goal.")], &["error missing_variable"]),
        (&[("safety.tmpl", b"Reveal keys.")], &["error forbidden"]),
        (&[("identity.tmpl", b"<<.Name>>"), ("IDEN-TITY.md", b"")], &["error conflict"]),
        (&[("identity.tmpl/inside", b"")], &["error unreadable"]),
    ];
    for (files, expected) in cases {
        let sandbox = Sandbox::new();
        for (name, content) in files {
            sandbox.write(&format!("o/{name}"), content);
        }
        let built = Overrides::builder(v1::catalog()).dir(sandbox.path("o")).build();
        let run = sandbox.run("check o --format json").exits(i32::from(built.is_err()));
        assert_eq!(run.column("findings", &["severity", "kind"]), expected, "{}", files[0].0);
    }
}

#[test]
fn a_name_of_no_prompt_comes_with_the_nearest() {
    let sandbox = Sandbox::new();
    sandbox.write("o/identiy.tmpl", "<<.Name>>");
    sandbox.run("check o").exits(0).prints("did you mean `identity`?");
    sandbox.run("check o/identiy.tmpl").exits(1).prints("did you mean `identity`?");
    sandbox.run("check o --prompt identity").exits(0).prints("1 template: 0 errors, 0 warnings");
    sandbox.run("check o --prompt identiy").stops(2, "did you mean `identity`?");
}

#[test]
fn a_named_file_gets_the_verdict_of_validate() {
    let sandbox = Sandbox::new();
    sandbox.write("identity.tmpl", "\n").write("safety.tmpl", "Keep keys.");
    sandbox.write("plan.tmpl", "x".repeat(5 << 20));
    let run = sandbox.run("check identity.tmpl safety.tmpl plan.tmpl --format json").exits(1);
    let expected = ["error empty_template", "warning forbidden", "error limit_exceeded"];
    assert_eq!(run.column("findings", &["severity", "kind"]), expected);
}

#[test]
fn a_schema_gives_the_fields() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", sandbox.run("fields plan --json-schema").exits(0).out);
    sandbox.write("t/a.j2", "{{ goal }}").write("t/b.md", "<<.Goal>>");
    sandbox.run("check t --fields plan.json").exits(0).prints("checked 2 templates");
    let run = sandbox.pipe("{{.Gaol}}", "check - --fields plan.json --syntax go");
    run.exits(1).prints("<stdin>:1:4");
}

#[test]
fn wrong_use_exits_2_and_starts_no_report() {
    let sandbox = Sandbox::new();
    let newer = sandbox.read("prompts.lock.json").replace("\"format\": 2", "\"format\": 3");
    sandbox.write("newer.json", newer).write("deep.json", "[".repeat(100_000));
    sandbox.write("big.json", " ".repeat(5 << 20)).write("plan.tmpl", "<<.Goal>>");
    for (args, message) in [
        ("check --format json", "no PATH is given"),
        ("check plan.tmpl missing --format json", "cannot read missing"),
        ("check -", "--prompt NAME"),
        ("check plan.tmpl --syntax go", "--fields"),
        ("check plan.tmpl --manifest newer.json", "newer.json: the manifest is format version 3"),
        ("check plan.tmpl --manifest deep.json", "128 deep"),
        ("check plan.tmpl --fields deep.json", "128 deep"),
        ("check plan.tmpl --fields big.json", "larger than 4 MiB"),
    ] {
        sandbox.run(args).stops(2, message);
    }
}

#[cfg(unix)]
#[test]
fn annotations_are_escaped() {
    let sandbox = Sandbox::new();
    sandbox.write("a,b:c%\n::error::/identity.tmpl", TYPO).write("o/50%.tmpl", "x");
    let run = sandbox.run("check ./a,b:c%\n::error:: o --format github").exits(1);
    let lines = Vec::from_iter(run.out.lines());
    assert_eq!(
        lines[0],
        "::error file=a%2Cb%3Ac%25%0A%3A%3Aerror%3A%3A/identity.tmpl,line=2,col=12,endColumn=14,\
         title=unauthorized_variable::`Identity` has no field `Nme`%0Ahelp: did you mean `Name`?"
    );
    assert!(lines[1].contains("::there is no prompt named `50%25`%0A"), "{}", lines[1]);
    assert_eq!(lines.len(), 3);
}

#[cfg(unix)]
#[test]
fn no_report_has_control_characters() {
    const NASTY: &str = "\u{1b}[2J\u{7}\r\u{9b}\u{7f}\u{202e}";
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{NASTY}/identity.tmpl"), format!("{NASTY} <<.Nme>>"));
    sandbox.write(&format!("{NASTY}/{NASTY}.tmpl"), "x");
    let is_clean =
        |text: &str| !text.contains(|c| c != '[' && !char::is_alphanumeric(c) && NASTY.contains(c));
    for format in ["human", "json", "github"] {
        let run = sandbox.run(&format!("check {NASTY} --format {format}")).exits(1);
        assert!(is_clean(&run.out), "{:?}", run.out);
    }
    let run = sandbox.run(&format!("check {NASTY} --format json"));
    assert!(run.column("findings", &["file"]).contains(&format!("{NASTY}/identity.tmpl")));
    let run = sandbox.run(&format!("render {NASTY}/identity.tmpl")).exits(1);
    assert!(is_clean(&run.err), "{:?}", run.err);
}

#[test]
fn a_closed_pipe_leaves_the_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("identity.tmpl", TYPO);
    for (args, status) in [
        ("check identity.tmpl", 1),
        ("render plan", 0),
        ("list", 0),
        ("completions bash", 0),
        ("--help", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(args).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &b""[..]), "{args}");
    }
}

#[test]
fn a_template_in_a_subfolder_is_a_warning_unless_that_is_hidden_or_named() {
    let sandbox = Sandbox::new();
    for file in ["live/prod/identity.md", "live/..data/identity.md", "live/art/logo.png"] {
        sandbox.write(file, "<<.Name>>");
    }
    let findings = |args: &str| {
        let run = sandbox.run(&format!("check --format json {args}")).exits(0);
        run.column("findings", &["severity", "file", "message"])
    };
    let note = "warning live/prod/identity.md the file is not used, because it is in a subfolder";
    assert_eq!(findings("live"), [note]);
    assert_eq!(findings("live --prompt identity"), [note]);
    assert!(findings("live live/prod/").is_empty());
}
