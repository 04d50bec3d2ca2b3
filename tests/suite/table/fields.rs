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

/// Declares the prompt `Case` with these settings, and with more for its field `name`.
macro_rules! case {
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
