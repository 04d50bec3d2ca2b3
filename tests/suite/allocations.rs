//! What a render asks of the allocator.

use std::collections::BTreeMap;
use std::hint::black_box;

use typed_prompt::{Overrides, Prompt, PromptData, catalog};

#[derive(PromptData)]
enum State {
    Open,
    Done,
}

#[derive(PromptData)]
struct Task {
    id: u64,
    title: String,
    state: State,
    note: Option<&'static str>,
    tags: Vec<&'static str>,
}

macro_rules! board {
    ($name:ident, $syntax:literal, $body:literal) => {
        #[derive(Prompt)]
        #[prompt(syntax = $syntax, source = $body)]
        struct $name {
            owner: char,
            urgent: bool,
            rate: f64,
            env: BTreeMap<String, i32>,
            tasks: Vec<Task>,
        }

        impl $name {
            const BODY: &str = $body;

            fn new() -> Self {
                let task = |id: u64| Task {
                    id: id * 999,
                    title: "Read the log. ".repeat(id as usize),
                    state: if id % 2 == 0 { State::Open } else { State::Done },
                    note: (id % 3 == 0).then_some("late"),
                    tags: vec!["io"; id as usize % 4],
                };
                let (env, tasks) = ([("depth".to_owned(), -3)].into(), (0..20).map(task).collect());
                Self { owner: 'W', urgent: true, rate: 0.25, env, tasks }
            }
        }
    };
}

board!(
    Angle,
    "angle",
    r#"<<role "system">><<.Owner>> <<.Urgent>> <<.Rate>> <<with .Env.depth>><<.>><<end>>
<<role "user">><<range $at, $task := .Tasks>><<$at>> <<.Id>> <<.Title>> <<.State>>
<<if and $.Urgent (eq .State "Open") (gt (len .Tags) 1)>>!<<else if .Note>><<.Note>><<end>>
<<range .Tags>>#<<.>> <<else>>no tags<<end>><<end>>"#
);

#[cfg(feature = "jinja")]
board!(
    Jinja,
    "jinja",
    "{{ owner }} {{ urgent }} {{ rate }} {% if env.depth %}{{ env.depth }}{% endif %}
{% for task in tasks %}{{ loop.index }} {{ task.id }} {{ task.title }} {{ task.state }}
{% if urgent and task.state == 'Open' %}!{% elif task.note %}{{ task.note }}{% endif %}
{% for tag in task.tags %}#{{ tag }} {% else %}no tags{% endfor %}{% endfor %}"
);

/// How often `work` allocates or grows, once it has run before.
fn allocations(mut work: impl FnMut()) -> u64 {
    work();
    allocation_counter::measure(work).count_total
}

fn assert_frugal<P: Prompt<Static = P>>(prompt: &P, body: &str, overrides: &Overrides) {
    let (custom, prompter) = (P::validate(body).unwrap(), overrides.snapshot());
    let expected = prompt.render();
    assert!(expected.len() > 2000, "{expected}");
    let into: [&dyn Fn(&mut String); 3] =
        [&|out| prompt.render_into(out), &|out| custom.render_into(prompt, out).unwrap(), &|out| {
            prompter.render_into(prompt, out).unwrap()
        }];
    let counts = into.map(|render_into| {
        let mut out = String::new();
        let count = allocations(|| {
            out.clear();
            render_into(&mut out);
        });
        assert_eq!(out, expected);
        count
    });
    assert_eq!(counts, [0; 3]);

    let fresh: [&dyn Fn() -> String; 3] =
        [&|| prompt.render(), &|| custom.render(prompt).unwrap(), &|| {
            prompter.render(prompt).unwrap()
        }];
    assert_eq!(fresh.map(|render| allocations(|| drop(black_box(render())))), [1; 3]);
}

#[test]
fn a_warm_buffer_needs_no_allocation_and_a_fresh_one_needs_one() {
    assert_frugal(
        &Angle::new(),
        Angle::BODY,
        &Overrides::builder(catalog![Angle]).build().unwrap(),
    );
    #[cfg(feature = "jinja")]
    assert_frugal(
        &Jinja::new(),
        Jinja::BODY,
        &Overrides::builder(catalog![Jinja]).build().unwrap(),
    );
}

#[test]
fn a_short_prompt_that_ends_in_a_number_allocates_once() {
    #[derive(Prompt)]
    #[prompt(source = "<<.Name>> <<.Count>>")]
    struct Short<'a> {
        name: &'a str,
        count: u8,
    }

    let custom = Short::validate("<<.Name>> <<.Count>>").unwrap();
    for length in 0..300 {
        let short = Short { name: &"a".repeat(length), count: 7 };
        assert_eq!(allocations(|| drop(short.render())), 1, "compiled, at {length}");
        assert_eq!(allocations(|| drop(custom.render(&short))), 1, "an override, at {length}");
    }
}
