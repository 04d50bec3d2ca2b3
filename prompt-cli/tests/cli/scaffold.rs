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
