//! A JSON Schema: read, used, written and read again.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use prompt_fuzz::dynamic::exercise;
use prompt_fuzz::mutate::mutate_json;
use prompt_fuzz::promises::check_data_error;
use typed_prompt::{DynamicPrompt, Syntax};

fuzz_target!(|input: &[u8]| {
    let is_angle = input.windows(2).any(|pair| pair == b"<<");
    let syntax = if is_angle { Syntax::Angle } else { Syntax::Jinja };
    // The name of such a prompt can be any text, such as the path of its file.
    match DynamicPrompt::from_json_schema("a/~b %41#", input, syntax) {
        Ok(prompt) => exercise(&prompt, input),
        Err(error) => check_data_error(&error),
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_json(data, size, most, seed, include_str!("../dictionaries/json_schema.dict"))
});
