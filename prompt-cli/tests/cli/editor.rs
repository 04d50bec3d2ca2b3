//! The editor service, which the language server and the studio share.

use std::path::Path;
use std::{env, fs};

use prompt_core::editor::{Document, Edit, ItemKind, TokenKind, tokens};
use serde_json::{Value, json};
use typed_prompt::__tooling::{declaration, field_key};
use typed_prompt::{Catalog, DiagnosticKind, DynamicPrompt, Limits, Syntax};

fn prompt(syntax: Syntax) -> DynamicPrompt {
    let object = |properties: Value, required: &[&str]| json!({ "type": "object", "properties": properties, "required": required });
    let text = json!({ "type": "string" });
    let state = json!({ "type": "string", "enum": ["open", "done"] });
    let task = object(json!({ "title": text, "owner": text, "state": state }), &["title", "state"]);
    let tasks = json!({ "type": "array", "items": task });
    let schema = object(json!({ "goal": text, "tasks": tasks, "lead": task }), &["goal", "tasks"]);
    DynamicPrompt::from_json_schema("plan", schema.to_string(), syntax).unwrap()
}

fn with<T>(prompt: &DynamicPrompt, text: &str, work: impl FnOnce(Document<'_>) -> T) -> T {
    declaration(prompt).with_spec(|spec| work(Document::new(spec, Limits::new(), text)))
}

/// Works at the `^` in `marked`.
fn at<T>(syntax: Syntax, marked: &str, work: impl FnOnce(Document<'_>, usize) -> T) -> T {
    let offset = marked.find('^').unwrap();
    with(&prompt(syntax), &marked.replace('^', ""), |document| work(document, offset))
}

fn edited(text: &str, edits: &[Edit]) -> String {
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|edit| text.replace_range(edit.range.clone(), &edit.text));
    text
}

fn unknown_names(prompt: &DynamicPrompt, text: &str) -> usize {
    let errors = prompt.validate(text).err();
    let errors = errors.iter().flat_map(|error| error.diagnostics());
    errors.filter(|found| found.kind() == DiagnosticKind::UnauthorizedVariable).count()
}

#[test]
fn tags_are_told_from_text() {
    for (syntax, text, expected) in [
        (Syntax::Angle, "cout << index << endl; cin >> x", ""),
        (Syntax::Angle, "cat <<\"EOF\" >> log, a << 2, <<SYS>> <<42>>\n<<<<<<< HEAD", ""),
        (Syntax::Angle, "<<<.A>>> <<- print \">>\" ->>", "<<.A>><<- print \">>\" ->>"),
        (Syntax::Angle, "<<raw>><<.A>><<endraw>><</* >> */>>", "<<raw>><<endraw>><</* >> */>>"),
        (Syntax::Go, "{{.A}} <<.B>> {{.C", "{{.A}}{{.C"),
        (Syntax::Jinja, "{# it's {{ a }} #}x{{ '}}' }}", "{# it's {{ a }} #}{{ '}}' }}"),
    ] {
        let tags = tokens(text, syntax).into_iter().map(|token| &text[token.range]);
        assert_eq!(String::from_iter(tags), expected);
    }
}

#[test]
fn the_names_in_scope_are_completed() {
    use Syntax::*;
    for (syntax, marked, expected) in [
        (Angle, "<<.^", "Goal Lead Tasks"),
        (Angle, "<<range .Tasks>>é <<.Ti^>>", "Owner State Title"),
        (Angle, "<<range .Tasks>><<else>><<.^>><<end>>", "Goal Lead Tasks"),
        (Angle, "<<.Nope>><<if>><<range $task := .Tasks>><<$^", "$ $task"),
        (Angle, "<<range $task := .Tasks>><<$task.^", "Owner State Title"),
        (Go, "{{range .Tasks}}{{if eq .State \"^", "done open"),
        (Go, "{{define \"a\"}}{{.^}}{{end}}{{template \"a\" .Lead}}", "Owner State Title"),
        (Jinja, "{% for task in tasks %}{{ task.^", "owner state title"),
        (Jinja, "{% for task in tasks %}{% else %}{{ ^ }}{% endfor %}", "goal lead tasks"),
        (Jinja, "{{ 1 + }}{% set first = tasks|first %}{{ (first.^", "owner state title"),
        (Jinja, "{% macro m(t) %}{{ t.^ }}{% endmacro %}{{ m(lead) }}", "owner state title"),
    ] {
        let mut items = at(syntax, marked, |document, at| document.complete(at)).unwrap().items;
        items.retain(|item| !matches!(item.kind, ItemKind::Function | ItemKind::Keyword));
        let mut labels = Vec::from_iter(items.into_iter().map(|item| item.label));
        labels.sort();
        assert_eq!(labels.join(" "), expected, "{marked}");
    }
    assert!(at(Angle, "cout << i^", |document, at| document.complete(at)).is_none());
}

#[test]
fn a_type_is_that_after_the_guards() {
    for (syntax, marked, expected) in [
        (Syntax::Angle, "<<range .Tasks>><<.Ow^ner>>", "optional text"),
        (Syntax::Angle, "<<range .Tasks>><<if .Owner>><<^.Owner>>", "text"),
        (Syntax::Jinja, "{% for t in tasks if t.owner %}{{ t.ow^ner }}", "text"),
    ] {
        let (_, item) = at(syntax, marked, |document, at| document.describe(at)).unwrap();
        assert_eq!(item.detail, expected, "{marked}");
    }
}

#[test]
fn a_fix_leaves_a_template_that_passes() {
    for (syntax, text, expected) in [
        (Syntax::Angle, "😀<<.Gaol>>", "😀<<.Goal>>"),
        (Syntax::Go, "{{.Lead.Title}}", "{{if ne .Lead.Title nil}}{{.Lead.Title}}{{end}}"),
        (Syntax::Angle, "<<range .Tasks>><<.Goal>><<end>>", "<<range .Tasks>><<$.Goal>><<end>>"),
        (
            Syntax::Go,
            "{{- .Lead.Title -}}",
            "{{- if ne .Lead.Title nil}}{{- .Lead.Title -}}{{end -}}",
        ),
        (
            Syntax::Jinja,
            "{{- lead.title -}}",
            "{%- if lead.title is defined %}{{- lead.title -}}{% endif -%}",
        ),
        (Syntax::Jinja, "{{ gaol }}", "{{ goal }}"),
        (
            Syntax::Jinja,
            "{{ lead.title }}",
            "{% if lead.title is defined %}{{ lead.title }}{% endif %}",
        ),
        (
            Syntax::Jinja,
            "!{% for t in tasks if t.state == 'opne' %}{% endfor %}",
            "!{% for t in tasks if t.state == 'open' %}{% endfor %}",
        ),
    ] {
        let prompt = prompt(syntax);
        let fixes = with(&prompt, text, |document| document.fixes(&document.problems()[0]));
        assert_eq!(edited(text, &fixes.first().expect(text).edits), expected);
        prompt.validate(expected).unwrap();
    }
}

#[test]
fn a_field_is_inserted_with_the_loops_and_guards_that_it_lacks() {
    use Syntax::*;
    let owner = "tasks[].owner";
    for (syntax, marked, path, expected) in [
        (Angle, "<<range .Tasks>><<if .Owner>><<end>>^", "goal", "<<$.Goal>>"),
        (Angle, "<<range .Tasks>><<else>>^", "goal", "<<.Goal>>"),
        (Angle, "^", owner, "<<range .Tasks>><<if ne .Owner nil>><<.Owner>><<end>><<end>>"),
        (Angle, "<<range .Tasks>><<with .Owner>>^", owner, "<<.>>"),
        (Go, "{{upper ^}}", "goal", ".Goal"),
        (Jinja, "{% for t in tasks|reverse %}^", "tasks[].title", "{{ t.title }}"),
        (
            Jinja,
            "{% for t in tasks %}{% else %}^{% endfor %}",
            "tasks[].title",
            "{% for item in tasks %}{{ item.title }}{% endfor %}",
        ),
    ] {
        let edit = at(syntax, marked, |document, at| document.insertion(at, path, &[]));
        assert_eq!(edit.expect(marked).text, expected, "{marked}");
    }
    let edit = at(Angle, "<<.Go^al>>!", |document, at| document.insertion(at, "goal", &[]));
    assert_eq!(edit.unwrap().range, 9..9);
}

/// Counts the cuts, the completions and the insertions that were tried, and lists what went wrong.
#[derive(Debug, Default)]
struct Trial {
    counts: [usize; 3],
    faults: Vec<String>,
}

impl Trial {
    /// `text` passes the check.
    fn cut_everywhere(&mut self, prompt: &DynamicPrompt, text: &str) {
        let (all, fields) = (tokens(text, prompt.syntax()), prompt.fields());
        let names =
            Vec::from_iter(fields.iter().filter_map(|field| field.path().rsplit('.').next()));
        for offset in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
            self.counts[0] += 1;
            let token = all.iter().find(|token| token.range.contains(&offset));
            let found = with(prompt, &text[..offset], |cut| cut.complete(offset));
            let Some(token) = token else { continue };
            let name = text[token.range.clone()].trim_start_matches('.');
            let is_field = matches!(token.kind, TokenKind::Field | TokenKind::Variable)
                && names.iter().any(|known| field_key(known).eq(field_key(name)));
            if !is_field || offset != token.range.end - name.len() {
                continue;
            }
            // A macro's types come from its callers, which are cut off.
            let whole = with(prompt, text, |document| document.complete(offset));
            let is_listed = |items: &[prompt_core::editor::Item]| {
                items
                    .iter()
                    .any(|item| field_key(item.label.trim_start_matches('.')).eq(field_key(name)))
            };
            let is_defining =
                ["define ", "macro ", "block "].iter().any(|word| text[..offset].contains(word));
            let listing = if is_defining { &whole } else { &found };
            let is_declared = token.kind == TokenKind::Variable
                && whole.as_ref().is_some_and(|found| found.items.is_empty());
            if !is_declared && !listing.as_ref().is_some_and(|found| is_listed(&found.items)) {
                self.faults.push(format!("no `{name}` after {:?}", tail(&text[..offset])));
            }
            let Some(whole) = whole else { continue };
            // What follows would be read from the new name, and is not the completion's fault.
            for item in whole.items.iter().filter(|item| item.kind == ItemKind::Field) {
                self.counts[1] += 1;
                let edit = Edit { range: whole.range.clone(), text: item.label.to_string() };
                let accepted = edited(text, &[edit]);
                let is_unknown = with(prompt, &accepted, |document| {
                    document.problems().iter().any(|problem| {
                        problem.diagnostic.message().contains(" has no field ")
                            && problem.range.as_ref().is_some_and(|range| {
                                range.end == whole.range.start + item.label.len()
                            })
                    })
                });
                if is_unknown {
                    self.faults.push(format!("`{}` after {:?}", item.label, tail(&text[..offset])));
                }
            }
        }
        let ends = all.iter().filter(|token| token.kind == TokenKind::Punctuation);
        for offset in ends.map(|token| token.range.end) {
            self.insert_each(prompt, text, offset);
        }
    }

    fn insert_each(&mut self, prompt: &DynamicPrompt, text: &str, offset: usize) {
        for field in prompt.fields() {
            let conditions = Vec::from_iter(field.conditions());
            let edit = with(prompt, text, |all| all.insertion(offset, field.path(), &conditions));
            self.counts[2] += usize::from(edit.is_some());
            if edit.is_some_and(|edit| unknown_names(prompt, &edited(text, &[edit])) > 0) {
                self.faults.push(format!("{} after {:?}", field.path(), tail(&text[..offset])));
            }
        }
    }

    fn conclude(self) {
        println!("cuts, completions and insertions: {:?}", self.counts);
        assert!(self.counts.iter().all(|&count| count > 100));
        assert!(self.faults.is_empty(), "{}", self.faults.join("\n"));
    }
}

fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(120))..]
}

fn catalogs() -> [Catalog; 4] {
    let read = |format| {
        let file = format!("../tests/suite/fixtures/manifest-format-{format}.json");
        Catalog::from_manifest(fs::read(file).unwrap()).unwrap()
    };
    [read(1), read(2), agent_prompts::catalog(), agent_prompts::typed::catalog()]
}

#[test]
fn every_field_can_be_inserted_after_a_default() {
    for prompt in catalogs().iter().flat_map(Catalog::iter) {
        let text = prompt.default_body();
        for field in prompt.fields() {
            let (path, conditions) = (field.path(), Vec::from_iter(field.conditions()));
            let edit = with(prompt, text, |all| all.insertion(text.len(), path, &conditions));
            let edit = edit.unwrap_or_else(|| panic!("{}: {path}", prompt.name()));
            prompt.validate(edited(text, &[edit])).unwrap_or_else(|error| panic!("{error}"));
        }
    }
}

#[test]
fn templates_cut_anywhere_are_completed() {
    let mut trial = Trial::default();
    let is_short = |prompt: &&DynamicPrompt| prompt.default_body().len() < 1000;
    for prompt in catalogs().iter().flat_map(Catalog::iter).filter(is_short) {
        trial.cut_everywhere(prompt, prompt.default_body());
    }
    trial.conclude();
}

#[test]
#[ignore = "needs suites of outside templates, whose paths are in EDITOR_SUITES"]
fn outside_templates_cut_anywhere_are_completed() {
    let mut trial = Trial::default();
    for file in env::var("EDITOR_SUITES").unwrap().split_whitespace().map(Path::new) {
        let suite: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        for case in suite["cases"].as_array().unwrap() {
            let text = match case["path"].as_str() {
                Some(path) => fs::read_to_string(file.with_file_name(path)).unwrap(),
                None => case["template"].as_str().unwrap_or_default().to_owned(),
            };
            let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
            let mut syntaxes = [Syntax::Go, Syntax::Jinja].into_iter();
            let syntax =
                syntaxes.find(|one| case["syntax"] == one.as_str()).unwrap_or(Syntax::Angle);
            let schema = case.get("fields").unwrap_or(&suite["fields"]).to_string();
            let prompt = DynamicPrompt::from_json_schema("case", schema, syntax).unwrap();
            if prompt.validate(&text).is_ok() {
                trial.cut_everywhere(&prompt, &text);
            } else {
                for offset in (0..=text.len().min(2000)).filter(|&at| text.is_char_boundary(at)) {
                    with(&prompt, &text[..offset], |cut| (cut.complete(offset), cut.problems()));
                }
            }
        }
    }
    trial.conclude();
}
