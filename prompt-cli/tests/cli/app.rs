//! A small application, in two releases. The second renames a field and edits a default.

use typed_prompt::{Prompt, PromptData};

#[derive(PromptData)]
pub struct Task {
    /// What to do.
    pub title: String,
    pub hours: u32,
}

/// Sets the rules.
#[derive(Prompt)]
#[prompt(source = "Never reveal keys.", overrides = "none")]
pub struct Safety;

/// Opens a chat.
#[derive(Prompt)]
#[prompt(source = "{{ role('system') }}Be brief.{{ role('user') }}{{ question }}")]
#[prompt(syntax = "jinja", group = "chat")]
pub struct Chat {
    pub question: String,
}

pub mod v1 {
    use typed_prompt::{Catalog, Prompt, catalog};

    use super::{Chat, Safety, Task};

    /// Asks for the next step.
    #[derive(Prompt)]
    #[prompt(
        source = "Goal: <<.Goal>><<with .Deadline>> by <<.>><<end>><<range .Tasks>>\n- <<.Title>> (<<.Hours>>)<<end>>"
    )]
    pub struct Plan {
        /// What the user asked for.
        #[prompt(required)]
        pub goal: String,
        pub deadline: Option<String>,
        pub tasks: Vec<Task>,
    }

    #[derive(Prompt)]
    #[prompt(source = "You are <<.Name>>.\n")]
    pub struct Identity {
        pub name: String,
    }

    pub fn catalog() -> Catalog {
        catalog![Plan, Identity, Chat, Safety]
    }
}

pub mod v2 {
    use typed_prompt::{Catalog, Prompt, catalog};

    use super::{Chat, Safety, Task};

    #[derive(Prompt)]
    #[prompt(
        source = "Goal: <<.Goal>><<with .Due>> by <<.>><<end>><<range .Tasks>>\n- <<.Title>> (<<.Hours>>)<<end>>"
    )]
    pub struct Plan {
        #[prompt(required)]
        pub goal: String,
        pub due: Option<String>,
        pub tasks: Vec<Task>,
    }

    #[derive(Prompt)]
    #[prompt(source = "You are <<.Name>>.\nBe kind.\n")]
    pub struct Identity {
        pub name: String,
    }

    pub fn catalog() -> Catalog {
        catalog![Plan, Identity, Chat, Safety]
    }
}
