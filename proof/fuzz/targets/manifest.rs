//! A manifest: read, used, written and read again.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use prompt_fuzz::dynamic::exercise;
use prompt_fuzz::mutate::mutate_json;
use prompt_fuzz::promises::check_data_error;
use typed_prompt::Catalog;

fuzz_target!(|input: &[u8]| {
    let catalog = match Catalog::from_manifest(input) {
        Ok(catalog) => catalog,
        Err(error) => return check_data_error(&error),
    };
    let written = catalog.manifest();
    let again = Catalog::from_manifest(&written).unwrap();
    assert_eq!(again.manifest(), written);
    for prompt in catalog.iter() {
        let copy = again.get(prompt.name()).unwrap();
        assert_eq!((copy.fields(), copy.sample_data()), (prompt.fields(), prompt.sample_data()));
        exercise(prompt, input);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_json(data, size, most, seed, include_str!("../dictionaries/manifest.dict"))
});
