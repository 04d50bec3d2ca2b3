use typed_prompt::{Prompt, PromptData};

#[derive(Prompt)]
#[prompt(source = "a")]
enum NotAStruct {}

#[derive(Prompt)]
#[prompt(source = "a")]
struct Unnamed(u8);

#[derive(Prompt)]
#[prompt(source = "<<.Value>>")]
struct Generic<T> {
    value: T,
}

#[derive(Prompt)]
#[prompt(source = "<<range .Children>><<.>><<end>>")]
struct Recursive {
    children: Vec<Recursive>,
}

#[derive(Prompt, PromptData)]
#[prompt(source = "a")]
struct BothDerives {}

#[derive(PromptData)]
enum Chain<T> {
    Link(T, Box<Self>),
    End,
}

#[derive(PromptData)]
struct Pair(#[prompt(skip)] u8, #[prompt(skip)] u8);

#[derive(PromptData)]
struct HalfAnExample(#[prompt(example = 1)] u8, u8);

#[derive(PromptData)]
union Union {
    a: u8,
}

#[derive(PromptData)]
struct Tree<T> {
    value: T,
    children: Vec<Tree<T>>,
}

// A type whose derive failed adds no error where it is used.
#[derive(Prompt)]
#[prompt(source = "<<.Pair.First>><<.Outcome>>")]
struct User {
    pair: Pair,
    outcome: Chain<u8>,
}

fn main() {}
