//! typed-prompt beside sailfish, askama, minijinja and md-tmpl.

mod prompts;
mod ratios;

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use minijinja::Environment;
use minijinja::value::{Serde, Value};
use serde::Serialize;
use typed_prompt::{Overrides, Prompt, Prompter, catalog};

/// A prompter over all three prompts, with an override for the one called `name`, if there is one.
fn prompter(name: &str, body: &str) -> Prompter {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(name).with_extension("tmpl"), body).unwrap();
    let catalog = catalog![prompts::Question, prompts::System, prompts::Lists];
    Overrides::builder(catalog).dir(folder).build().unwrap().snapshot()
}

fn compare<P>(criterion: &mut Criterion, name: &str, prompt: &P, [body, jinja, markdown]: [&str; 3])
where
    P: Prompt + askama::Template + prompts::Sailfish + Serialize + 'static,
{
    let custom = P::validate(body).unwrap();
    let environment = Environment::new();
    let parsed = environment.template_from_str(jinja).unwrap();
    let converted = Value::from(Serde(prompt));
    let markdown = md_tmpl::Template::from_source(markdown).unwrap();
    let context = md_tmpl::Context::from_serialize(prompt).unwrap();
    let expected = Prompt::render(prompt);

    let (plain, replacing) = (prompter("none", ""), prompter(name, body));

    let renders: [(&str, &dyn Fn() -> String); 11] = [
        ("compiled", &|| Prompt::render(black_box(prompt))),
        ("prompter-compiled", &|| plain.render(black_box(prompt)).unwrap()),
        ("override", &|| custom.render(black_box(prompt)).unwrap()),
        ("prompter-override", &|| replacing.render(black_box(prompt)).unwrap()),
        ("copy", &|| black_box(&expected).clone()),
        ("sailfish", &|| black_box(prompt).sailfish()),
        ("askama", &|| askama::Template::render(black_box(prompt)).unwrap()),
        ("minijinja", &|| parsed.render(Serde(black_box(prompt))).unwrap()),
        ("md-tmpl", &|| markdown.render(black_box(prompt)).unwrap()),
        // These show how much of an interpreter's time is the conversion of the struct.
        ("minijinja-converted", &|| parsed.render(black_box(converted.clone())).unwrap()),
        ("md-tmpl-converted", &|| markdown.render_ctx(black_box(&context)).unwrap()),
    ];
    for (engine, render) in renders {
        assert_eq!(render(), expected, "{engine} renders other bytes for {name}");
    }
    let renders = renders.map(|(engine, render)| (engine, move || drop(black_box(render()))));
    let renders = renders.each_ref().map(|(engine, render)| (*engine, render as &dyn Fn()));
    ratios::measure(criterion, &format!("render/{name}"), &renders);

    let validate = || drop(black_box(P::validate(black_box(body)).unwrap()));
    let parse = || drop(black_box(environment.template_from_str(black_box(jinja)).unwrap()));
    ratios::measure(
        criterion,
        &format!("load/{name}"),
        &[("validate", &validate), ("minijinja", &parse)],
    );
}

fn engines(criterion: &mut Criterion) {
    macro_rules! compare {
        ($($name:ident),+) => {$(
            compare(
                criterion,
                stringify!($name),
                &prompts::$name(),
                [
                    include_str!(concat!("../templates/", stringify!($name), ".tmpl")),
                    include_str!(concat!("../templates/", stringify!($name), ".j2")),
                    include_str!(concat!("../templates/", stringify!($name), ".tmpl.md")),
                ],
            );
        )+};
    }
    compare!(question, system, lists);
}

criterion_group!(benches, engines);
criterion_main!(benches);
