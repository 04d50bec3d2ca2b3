//! Counting the tokens of a preview.

use std::slice;

use serde::Serialize;
use typed_prompt::{Budget, Cut, Messages};
use utoipa::ToSchema;

/// What a preview costs. It counts the text alone, and nothing for a chat format or an image.
#[derive(Debug, Serialize, ToSchema)]
pub struct Tokens {
    /// `o200k_base`; or `estimate`, at four bytes a token, without the feature `tiktoken`.
    pub tokenizer: &'static str,
    /// The tokens of each message.
    pub messages: Vec<usize>,
    /// What the budget took, lowest `order` first.
    pub cuts: Vec<FieldCut>,
}

/// What a budget took from one field.
#[derive(Debug, Serialize, ToSchema)]
pub struct FieldCut {
    pub prompt: String,
    pub field: String,
    pub kept: usize,
    pub dropped: usize,
    /// All of that in words.
    pub summary: String,
}

pub fn budget(tokens: usize) -> Budget {
    cfg_select! {
        feature = "tiktoken" => Budget::new(tokens, typed_prompt::Tokenizer::o200k()),
        _ => Budget::new(tokens, |text| text.len().div_ceil(4)),
    }
}

impl Tokens {
    pub fn of(messages: &Messages, cuts: &[Cut]) -> Self {
        let budget = budget(usize::MAX);
        let cuts = cuts.iter().map(|cut| FieldCut {
            prompt: cut.prompt().to_owned(),
            field: cut.field().to_owned(),
            kept: cut.kept(),
            dropped: cut.dropped(),
            summary: cut.to_string(),
        });
        Self {
            tokenizer: if cfg!(feature = "tiktoken") { "o200k_base" } else { "estimate" },
            messages: messages.iter().map(|one| budget.count(slice::from_ref(one))).collect(),
            cuts: cuts.collect(),
        }
    }
}
