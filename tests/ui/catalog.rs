use typed_prompt::{Prompt, catalog};

#[derive(Prompt)]
#[prompt(source = "a", name = "next-step")]
struct Inner;

#[derive(Prompt)]
#[prompt(source = "<<.Inner>>")]
struct Outer {
    inner: Inner,
}

#[derive(Prompt)]
#[prompt(source = "b")]
struct NextStep;

fn main() {
    let _ = catalog![Outer, NextStep];
}
