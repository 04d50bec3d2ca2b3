use typed_prompt::Prompt;

struct Task;
struct Helpers;

#[typed_prompt::functions]
impl Helpers {
    fn upper(text: &str) -> String {
        text.to_uppercase()
    }

    fn method(&self) -> u8 {
        0
    }

    async fn later() -> u8 {
        0
    }

    fn generic<T: ToString>(value: T) -> String {
        value.to_string()
    }

    fn opaque() -> impl ToString {
        0
    }

    fn forever(text: &'static str) -> &'static str {
        text
    }

    fn nothing() {}

    #[rustfmt::skip]
    fn many(_: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8,
            _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _last: u8) -> u8 { 0 }

    fn short_name() -> u8 {
        0
    }

    fn shortname() -> u8 {
        0
    }

    fn of_task(_: &Task) -> u8 {
        0
    }

    fn fallible() -> Result<u8, ()> {
        Ok(0)
    }
}

#[typed_prompt::functions]
fn free() {}

#[derive(Prompt)]
#[prompt(source = "a", functions = Task)]
struct NoFunctions;

fn main() {}
