use typed_prompt::{Prompt, PromptData};

#[derive(PromptData)]
enum Status {
    Running,
    Done,
}

#[derive(PromptData)]
struct Task {
    title: String,
    status: Status,
}

#[derive(Prompt)]
#[prompt(source = " \n")]
struct Blank {}

#[derive(Prompt)]
#[prompt(source = "Goal: <<.Goal")]
struct Unclosed {
    goal: String,
}

#[derive(Prompt)]
#[prompt(source = "Goal: {{.Goal}}")]
struct OtherSyntax {
    goal: String,
}

#[derive(Prompt)]
#[prompt(source = "<<uper .Goal>> by <<.Deadline>>
<<range .Tasks>><<.Titel>><<if eq .Status \"Finished\">>!<<end>><<end>>
<<.Tasks>>")]
struct Several {
    goal: String,
    deadline: Option<String>,
    tasks: Vec<Task>,
}

// The typo is the mistake: `goal` is not also reported as unused.
#[derive(Prompt)]
#[prompt(source = "<<.Gaol>>")]
struct Typo {
    #[prompt(required)]
    goal: String,
}

#[derive(Prompt)]
#[prompt(source = "<<if .Goal>>There is a goal.<<end>>")]
struct Idle {
    #[prompt(required)]
    goal: String,
    forgotten: u8,
}

#[derive(Prompt)]
#[prompt(source = "<<define \"a\">><<upper .>><<end>><<template \"a\" .Page>>")]
struct Unfenced {
    page: typed_prompt::Untrusted<String>,
}

#[derive(Prompt)]
#[prompt(source = "<<print ((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((1))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))>>")]
struct TooDeep {}

// Using a prompt whose derive failed adds no error.
fn main() {
    let _ = Unclosed { goal: String::new() }.render();
    let _ = Several::validate("<<.Goal>>");
}
