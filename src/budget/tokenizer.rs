//! OpenAI's encodings.

/// Functions that count tokens as OpenAI's models do, for a [`Budget`](super::Budget). Each loads
/// its tables on first use. The name of a special token counts as ordinary text.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tokenizer;

impl Tokenizer {
    /// `o200k_base`, the encoding of GPT-4o and later models.
    pub fn o200k() -> fn(&str) -> usize {
        |text| bpe_openai::o200k_base().count(text)
    }

    /// `cl100k_base`, the encoding of GPT-4 and GPT-3.5.
    pub fn cl100k() -> fn(&str) -> usize {
        |text| bpe_openai::cl100k_base().count(text)
    }
}
