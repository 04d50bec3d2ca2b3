//! The fields that every row reads. The scratch crate for refused rows includes this file too.

use typed_prompt::PromptData;

#[derive(PromptData)]
pub enum Status {
    Running,
    Done,
}

#[derive(PromptData)]
pub struct Task {
    pub id: u64,
    pub title: &'static str,
    pub status: Status,
    pub owner: Option<&'static str>,
}

#[derive(PromptData)]
pub struct User {
    pub name: &'static str,
    pub team: Option<&'static str>,
}

#[derive(typed_prompt::Prompt)]
#[prompt(source = r#"<<role "system">>I am <<.Name>>.<<cache>><<role "assistant">>Ready."#)]
pub struct Intro {
    pub name: &'static str,
}

#[derive(typed_prompt::Prompt)]
#[prompt(source = "Read <<.Page>>")]
pub struct Quote {
    pub page: typed_prompt::Untrusted<&'static str>,
}

/// Has the fields that templates read of `Media`.
#[derive(PromptData)]
pub struct Lookalike {
    pub media_type: &'static str,
    pub name: Option<&'static str>,
}

/// Declares the prompt `Case` with these settings, and with more for its field `name`. Settings
/// that start with `request` give it the fields of a whole request instead.
macro_rules! case {
    ($template:tt, (request $($settings:tt)*) $(, $on_history:tt)?) => {
        #[derive(typed_prompt::Prompt)]
        #[prompt $template]
        #[prompt($($settings)*, allow_unused)]
        pub struct Case {
            $(#[prompt $on_history])?
            history: typed_prompt::Messages,
            photo: Option<typed_prompt::Media>,
            text: &'static str,
            intros: Vec<$crate::table::fields::Intro>,
            quote: $crate::table::fields::Quote,
            relayed: Option<typed_prompt::Untrusted<$crate::table::fields::Intro>>,
            lookalike: Option<$crate::table::fields::Lookalike>,
        }
    };
    ($template:tt, $settings:tt $(, $on_name:tt)?) => {
        #[derive(typed_prompt::Prompt)]
        #[prompt $template]
        #[prompt $settings]
        #[prompt(allow_unused)]
        pub struct Case {
            $(#[prompt $on_name])?
            name: &'static str,
            note: String,
            count: i64,
            ratio: f64,
            done: bool,
            tags: Vec<&'static str>,
            tasks: Vec<$crate::table::fields::Task>,
            status: $crate::table::fields::Status,
            nick: Option<&'static str>,
            max_turns: Option<u32>,
            user: Option<$crate::table::fields::User>,
            env: std::collections::HashMap<&'static str, i32>,
            extra: serde_json::Value,
            page: typed_prompt::Untrusted<&'static str>,
        }
    };
}
