use typed_prompt::{Prompt, PromptData};

#[derive(Prompt)]
struct NoTemplate {}

#[derive(Prompt)]
#[prompt(path = "a.tmpl", source = "a")]
struct TwoTemplates {}

#[derive(Prompt)]
#[prompt(sorce = "a", colour, trim, trim, trim_blocks = true, group)]
struct BadKeys {}

#[derive(Prompt)]
#[prompt(source = "a", syntax = "mustache", overrides = "all", name = "a/b", group = 1, crate = 1)]
struct BadValues {}

#[derive(Prompt)]
#[prompt = "a.tmpl"]
struct NoParentheses {}

#[derive(Prompt)]
#[prompt("a.tmpl")]
struct NoKey {}

#[derive(Prompt)]
#[prompt(source = "<<.B>><<.C>><<.D>><<.E>><<.F>>", required)]
struct BadFields {
    #[prompt(skip, required)]
    a: u8,
    #[prompt(display, json)]
    b: u8,
    #[prompt(required, allow_unused)]
    c: u8,
    #[prompt(rename = "two words")]
    d: u8,
    #[prompt(example = 1 + 1)]
    e: u8,
    #[prompt(example = "text")]
    f: u8,
    #[prompt(required = "mostly")]
    g: u8,
}

#[derive(PromptData)]
#[prompt(trim)]
struct Nested {
    #[prompt(required)]
    user_id: u8,
    userid: u8,
}

#[derive(PromptData)]
#[prompt(rename_all = "Title Case")]
enum BadVariants {
    #[prompt(rename = "")]
    A,
    #[prompt(skip)]
    B,
    #[prompt(rename = "B")]
    C,
}

fn main() {
    let _ = NoTemplate {}.render();
    let _ = BadValues::validate("a");
}
