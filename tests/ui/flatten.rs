use std::collections::HashMap;

use typed_prompt::PromptData;

#[derive(PromptData)]
struct Shared {
    user_name: String,
}

#[derive(PromptData)]
struct BesideOwn {
    username: String,
    #[prompt(flatten)]
    shared: Shared,
}

#[derive(PromptData)]
enum Twice {
    Both {
        #[prompt(flatten)]
        first: Shared,
        #[prompt(flatten)]
        second: Option<Shared>,
    },
}

#[derive(PromptData)]
struct Cycle {
    id: u8,
    #[prompt(flatten)]
    next: Option<Box<Cycle>>,
}

#[derive(PromptData)]
struct NotAStruct {
    #[prompt(flatten)]
    extra: HashMap<String, u8>,
    #[prompt(flatten, rename = "other")]
    shared: Shared,
}

fn main() {}
