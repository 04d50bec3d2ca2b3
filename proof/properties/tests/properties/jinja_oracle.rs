//! Jinja templates give the bytes that minijinja's VM gives.
//!
//! The grammar and the data stay clear of the documented differences: they have no unguarded
//! absence and no overflow. minijinja's HTML escapes in JSON are undone before comparing.

use std::fmt::Debug;

use fastrand::Rng;
use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde::Serialize;
use typed_prompt::Prompt;

use crate::data::{Order, TrimmedOrder};
use crate::generator::Generator;
use crate::seeds;

fn oracle(trim_blocks: bool) -> Environment<'static> {
    let mut environment = Environment::new();
    let mut syntax = SyntaxConfig::builder();
    syntax.keep_trailing_newline(true).trim_blocks(trim_blocks).lstrip_blocks(trim_blocks);
    environment.set_syntax(syntax.build().unwrap());
    environment
}

fn without_html_escapes(json: &str) -> String {
    json.replace("\\u003c", "<").replace("\\u0026", "&")
}

fn compare<P: Prompt<Static = P> + Serialize + Debug>(
    trim_blocks: bool,
    random: fn(&mut Rng) -> P,
) {
    let oracle = oracle(trim_blocks);
    let mut differences = Vec::new();
    for (seed, mut rng) in seeds(1000) {
        rng.seed(seed * 2 + u64::from(trim_blocks));
        let body =
            "<".to_owned() + &Generator { rng: &mut rng, variables: Vec::new() }.expand('$', 4);
        let data = random(&mut rng);
        let ours = P::validate(&body).map(|template| template.render(&data));
        match (ours, oracle.render_str(&body, Serde(&data))) {
            (Ok(Ok(ours)), Ok(theirs)) if ours == without_html_escapes(&theirs) => {}
            (ours, theirs) => differences.push(format!(
                "seed {seed}: {body:?}\n ours: {ours:?}\n minijinja: {theirs:?}\n {data:?}"
            )),
        }
    }
    differences.sort_by_key(String::len);
    let shortest = differences[..differences.len().min(5)].join("\n\n");
    assert!(differences.is_empty(), "{} differ:\n{shortest}", differences.len());
}

#[test]
fn generated_templates_match_minijinja() {
    compare(false, Order::random);
}

#[test]
fn they_also_match_with_trim_blocks() {
    compare(true, TrimmedOrder::random);
}
