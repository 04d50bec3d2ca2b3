use typed_prompt::{Prompt, PromptData};

struct Foreign;

fn convert(_: &u8) -> Foreign {
    Foreign
}

#[derive(Prompt)]
#[prompt(source = "<<.A>><<.B>><<.C>>", computed(a, "b"))]
struct BadSettings {
    a: u8,
    #[prompt(with = 1)]
    b: u8,
    #[prompt(with = convert, display)]
    c: u8,
}

#[derive(PromptData)]
#[prompt(computed(size, missing))]
struct BadMethods {
    size: u8,
    #[prompt(with = convert)]
    unreadable: u8,
}

#[derive(PromptData)]
#[prompt(computed(size))]
struct Newtype(u8);

#[derive(PromptData)]
#[prompt(computed(size))]
enum NotAStruct {}

#[derive(PromptData)]
#[prompt(computed = size)]
struct NoParentheses {}

fn main() {}
