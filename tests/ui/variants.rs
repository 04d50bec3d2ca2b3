use typed_prompt::Prompt;

#[derive(Prompt)]
#[prompt(source = "<<.Goal>>", variant(name = "de", source = "Ziel: <<.Gaol>>"))]
struct Misspelled {
    goal: String,
}

#[derive(Prompt)]
#[prompt(source = "<<.Goal>>", variant(name = "de", source = "Ziel"))]
struct Dropped {
    #[prompt(required)]
    goal: String,
    unused: String,
}

#[derive(Prompt)]
#[prompt(source = "Hello", variant = "de", variant(source = "Hallo"))]
#[prompt(variant(name = "a@b"), variant(name = "x-y"), variant(name = "X_Y", trim))]
struct Declared;

fn main() {}
