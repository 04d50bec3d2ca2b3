use std::collections::HashMap;

use typed_prompt::Prompt;

struct Foreign;

#[derive(Prompt)]
#[prompt(source = "<<.Plain.Name>><<with .Shown>><<.>><<end>><<range .ById>><<.>><<end>>")]
struct Unreadable {
    plain: Foreign,
    #[prompt(display)]
    shown: Option<Foreign>,
    by_id: HashMap<(u32, u32), u8>,
}

#[derive(Prompt)]
#[prompt(source = "a")]
struct First;

#[derive(Prompt)]
#[prompt(source = "b")]
struct Second;

fn main() {
    let _ = First::validate("c").unwrap().render(&Second);
}
