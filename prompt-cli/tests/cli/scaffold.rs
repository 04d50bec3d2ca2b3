use crate::sandbox::Sandbox;

#[test]
fn it_prints_the_structs_of_a_template_and_its_partials() {
    let sandbox = Sandbox::new();
    sandbox.write("t/next_step.tmpl", "<<.Goal>><<template \"part.tmpl\" .>>");
    sandbox.write("t/part.tmpl", "<<range .Tasks>><<.Title>><<end>>");
    let run = sandbox.run("scaffold t/next_step.tmpl").exits(0);
    run.prints("#[prompt(path = \"t/next_step.tmpl\")]\npub struct NextStep {")
        .prints("pub tasks: Vec<Task>,");
    sandbox.run("scaffold t/next_step.tmpl --name Step").exits(0).prints("pub struct Step {");
}

#[test]
fn the_syntax_comes_from_the_extension_or_the_tags() {
    let sandbox = Sandbox::new();
    for (file, body, attribute) in [
        ("a.j2", "{{ goal }}", "(path = \"a.j2\")"),
        ("a.md", "{% if goal %}{{ goal }}{% endif %} cat <<EOF", "syntax = \"jinja\""),
        ("a.md", "{{if .Goal}}{{- .Goal}}{{else}}none{{end}}", "syntax = \"go\""),
        ("a.md", "<<.Goal>> as {{\"json\": 1}}", "(path = \"a.md\")"),
    ] {
        let run = sandbox.write(file, body).run(&format!("scaffold {file}"));
        run.exits(0).prints(attribute).prints("pub goal:");
    }
    sandbox.write("a.j2", "{{.Goal}}").run("scaffold a.j2 --syntax go").exits(0).prints("\"go\"");
}

#[test]
fn a_template_that_will_not_build_is_a_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", "{{if .Goal}}").run("scaffold a.md").stops(1, "read as go");
    let run = sandbox.write("a.md", "<<.A>><<.A.B>>").run("scaffold a.md").exits(1);
    assert!(run.prints("pub struct A").err.contains("the build will refuse this"));
    sandbox.run("scaffold -").stops(2, "save the template as a file");
}

#[test]
fn a_file_of_foreign_tags_is_refused() {
    let sandbox = Sandbox::new();
    for (body, said) in [
        ("Rules:\n{{> part}}", "a.md:2"),
        ("{{#if urgent}}Hurry{{/if}}", "`{{#if urgent}}` is a tag of another"),
        ("{{#each tools}}{{name}}{{/each}}", "`{% for item in tools %}`"),
        ("Answer {question}.", "`{question}` is a placeholder"),
        ("```\n{code}\n```", "`{code}` is a placeholder"),
    ] {
        sandbox.write("a.md", body).run("scaffold a.md").stops(1, said);
    }
    for body in ["Call /users/{id} or `f{x}`, with {\"a\": 1}", "{% raw %}{question}{% endraw %}"] {
        sandbox.write("a.md", body).run("scaffold a.md").exits(0).prints("pub struct A;");
    }
}

/// The fields of every struct, and the functions, in one line.
fn fields(syntax: &str, body: &str) -> String {
    let sandbox = Sandbox::new();
    let run = sandbox.write("plan", body).run(&format!("scaffold plan --syntax {syntax}")).exits(0);
    Vec::from_iter(run.out.lines().filter_map(|line| line.strip_prefix("    pub "))).join(" ")
}

#[test]
fn go_style_uses_decide_the_types() {
    for (body, expected) in [
        (
            "<<.SubtaskID>><<if .Urgent>>!<<end>><<.Type>>",
            "subtask_id: String, urgent: bool, r#type: String,",
        ),
        ("<<range .Entries>><<.Title>><<end>>", "entries: Vec<Entry>, title: String,"),
        ("<<with .Task>><<.Title>><<end>>", "task: Option<Task>, title: String,"),
        ("<<if .Task>><<.Task.A>><<end>><<.Task.A>>", "task: Task, a: String,"),
        (
            "<<add .N 1>><<if gt .Rate 0.5>><<end>><<printf \"%d\" .Self>>",
            "n: i64, rate: f64, self_: i64,",
        ),
        (
            "<<join \",\" .Tags>><<len .All>><<role .Who>>",
            "tags: Vec<String>, all: Vec<String>, who: typed_prompt::Role,",
        ),
        ("<<or (index .Env \"a-b\") \"\">>", "env: std::collections::BTreeMap<String, String>,"),
    ] {
        assert_eq!(fields("angle", body), expected, "{body}");
    }
}

#[test]
fn jinja_uses_decide_the_types() {
    for (body, expected) in [
        (
            "{% for tool in tools %}{{ tool.name }}{{ tools|length }}{% endfor %}",
            "tools: Vec<Tool>, name: String,",
        ),
        (
            "{% if pair is defined %}{% set a, b = pair %}{{ a }}{{ b + 1 }}{% endif %}",
            "pair: Option<(String, i64)>,",
        ),
        (
            "{{ note|default('x') }}{{ rows|map(attribute='id')|sum }}",
            "note: Option<String>, rows: Vec<Row>, id: i64,",
        ),
        (
            "{% for k, v in env|items %}{{ k }}{{ v }}{% endfor %}",
            "env: std::collections::BTreeMap<String, String>,",
        ),
    ] {
        assert_eq!(fields("jinja", body), expected, "{body}");
    }
}

#[test]
fn maps_json_and_functions_are_found() {
    for (syntax, body, expected) in [
        ("go", "{{range $name, $p := .X}}{{$name}}{{$p.A}}{{end}}", "x: Map<XItem>, a: String,"),
        ("go", "{{range $i, $p := .X}}{{$i}}{{$p}}{{end}}", "x: Vec<String>,"),
        ("go", "{{range $at, $p := .X}}{{add $at 1}}{{$p}}{{end}}", "x: Vec<String>,"),
        ("go", "{{json .A}}{{toJson .B}}{{.B}}", "a: Json, b: String,"),
        (
            "go",
            "{{inc 1}}{{.A | shout}}",
            "a: String, fn inc(value: i64) -> String { fn shout(value: &str) -> String {",
        ),
        ("jinja", "{% for k, v in a.items() %}{{ k }}{{ v + 1 }}{% endfor %}", "a: Map<i64>,"),
        (
            "jinja",
            "{% for k in a.keys() %}{{ k }}{{ a[k].b }}{% endfor %}",
            "a: Map<AItem>, b: String,",
        ),
        ("jinja", "{% for k in a %}{{ k }}{{ a[k] + 1 }}{% endfor %}", "a: Map<i64>,"),
        (
            "jinja",
            "{{ a.get('k', 0) }}{{ b.get(c, '') }}",
            "a: Map<i64>, b: Map<String>, c: String,",
        ),
        ("jinja", "{{ a.get('k') }}", "a: A, k: String,"),
        ("jinja", "{% if 'k' in a %}{{ a.k }}{% endif %}", "a: Map<String>,"),
        ("jinja", "{{ a|tojson }}{{ b }}{% for c in b %}{{ c }}{% endfor %}", "a: Json, b: Json,"),
        (
            "jinja",
            "{% set n = namespace(t=0) %}{% for a in b %}{% set n.t = n.t + a %}{% endfor %}{{ n.t }}{{ {'x': 1}.get(c, 2) }}",
            "b: Vec<i64>, c: String,",
        ),
        (
            "jinja",
            "{{ a|wrap(width=3) }}{{ wrap(a) }}",
            "a: String, fn wrap(argument_1: &str, width: Option<i64>) -> String {",
        ),
        (
            "jinja",
            "{{ now.strftime('%d') }}",
            "now: String, fn strftime(argument_1: &str, argument_2: &str) -> String {",
        ),
        (
            "jinja",
            "{% if a is long %}{{ a.b }}{% endif %}",
            "a: A, b: String, fn long(value: &Json) -> bool {",
        ),
    ] {
        let found = fields(syntax, body).replace("std::collections::BTreeMap<String, ", "Map<");
        assert_eq!(found.replace("typed_prompt::serde_json::Value", "Json"), expected, "{body}");
    }
}

#[test]
fn a_name_that_no_function_can_have_stays_a_mistake() {
    let sandbox = Sandbox::new();
    for body in ["{{if .A}}a{{elif .B}}b{{end}}", "{{max .A 1}}"] {
        let run = sandbox.write("a.md", body).run("scaffold a.md").exits(1);
        assert!(run.err.contains("there is no function") && !run.out.contains("fn "), "{body}");
    }
}
