use typed_prompt::{Prompt, PromptData};

#[derive(Prompt)]
#[prompt(source = "<<.Count>>")]
struct Number {
    #[prompt(shrink(keep = "first"))]
    count: u32,
}

#[derive(Prompt)]
#[prompt(source = "<<.A>><<.B>><<.C>>")]
struct Settings {
    #[prompt(shrink(keep = "newest", step = 0))]
    a: String,
    #[prompt(shrink(ordr = 1, min = -1))]
    b: String,
    #[prompt(shrink = "last", order = 1)]
    c: String,
}

#[derive(Prompt)]
#[prompt(source = "<<.Log>>")]
struct NoHistory {
    #[prompt(shrink(keep = "task"))]
    log: String,
}

#[derive(PromptData)]
struct Inner {
    #[prompt(shrink, volatile)]
    text: String,
}

#[derive(Prompt)]
#[prompt(source = "<<cache>>It is <<.Now>>.")]
struct Clock {
    #[prompt(volatile)]
    now: String,
}

#[derive(Prompt)]
#[prompt(source = "<<dropped (slice .Items 1)>>")]
struct Part {
    items: Vec<u8>,
}

fn main() {}
