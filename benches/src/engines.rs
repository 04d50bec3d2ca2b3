//! typed-prompt beside askama and minijinja. Run `cargo bench` in this package's folder.

mod prompts;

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

fn compare<P>(criterion: &mut Criterion, name: &str, prompt: &P, body: &str, jinja: &str)
where
    P: Prompt + askama::Template + Serialize,
{
    let custom = P::validate(body).unwrap();
    let environment = Environment::new();
    let parsed = environment.template_from_str(jinja).unwrap();
    let converted = Value::from(Serde(prompt));

    let (plain, replacing) = (prompter("none", ""), prompter(name, body));

    let renders: [(&str, &dyn Fn() -> String); 7] = [
        ("compiled", &|| Prompt::render(black_box(prompt))),
        ("prompter-compiled", &|| plain.render(black_box(prompt)).unwrap()),
        ("override", &|| custom.render(black_box(prompt)).unwrap()),
        ("prompter-override", &|| replacing.render(black_box(prompt)).unwrap()),
        ("askama", &|| askama::Template::render(black_box(prompt)).unwrap()),
        ("minijinja", &|| parsed.render(Serde(black_box(prompt))).unwrap()),
        // Shows how much of minijinja's time is the conversion of the struct.
        ("minijinja-converted", &|| parsed.render(black_box(converted.clone())).unwrap()),
    ];
    let expected = Prompt::render(prompt);
    let mut group = criterion.benchmark_group(format!("render/{name}"));
    for (engine, render) in renders {
        assert_eq!(render(), expected, "{engine} renders other bytes for {name}");
        group.bench_function(engine, |bencher| bencher.iter(render));
    }
    group.finish();

    let mut group = criterion.benchmark_group(format!("load/{name}"));
    group.bench_function("validate", |bencher| {
        bencher.iter(|| P::validate(black_box(body)).unwrap())
    });
    group.bench_function("minijinja", |bencher| {
        bencher.iter(|| environment.template_from_str(black_box(jinja)).unwrap());
    });
    group.finish();
}

fn engines(criterion: &mut Criterion) {
    macro_rules! compare {
        ($($name:ident),+) => {$(
            compare(
                criterion,
                stringify!($name),
                &prompts::$name(),
                include_str!(concat!("../templates/", stringify!($name), ".tmpl")),
                include_str!(concat!("../templates/", stringify!($name), ".j2")),
            );
        )+};
    }
    compare!(question, system, lists);
}

criterion_group!(benches, engines);
criterion_main!(benches);
