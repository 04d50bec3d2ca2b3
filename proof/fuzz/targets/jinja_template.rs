//! A body in Jinja.

#![no_main]

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use prompt_fuzz::grammar::mutate_template;
use prompt_fuzz::templates::Target;
use properties::fields::{Jinja, JinjaRequiring, JinjaTrimmed};
use properties::grammar::JINJA;
use typed_prompt::catalog;

type Targets = (Target<Jinja>, Target<JinjaRequiring>, Target<JinjaTrimmed>);

static TARGETS: LazyLock<Targets> = LazyLock::new(|| {
    let all = catalog![Jinja, JinjaRequiring, JinjaTrimmed];
    (
        Target::new(&all, "jinja").compared_with_minijinja(),
        Target::new(&all, "jinja_requiring"),
        Target::new(&all, "jinja_trimmed"),
    )
});

fuzz_target!(|body: &[u8]| {
    let (plain, requiring, trimmed) = &*TARGETS;
    let is_accepted = plain.renders(body);
    if is_accepted {
        requiring.accepts(body);
        trimmed.renders(body);
    }
    // minijinja counts columns in 16 bits, and no input is that long. Padding is slow, so a hash
    // picks a few bodies: a rule that the fuzzer could learn would fill the corpus with them.
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(body);
    if hash.is_multiple_of(512) && body.starts_with(b"{") {
        let padded = [&[b'x'; 1 << 16], body].concat();
        assert!(plain.accepts(&padded) == is_accepted || plain.is_too_large(&padded));
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_template(&JINJA, data, size, most, seed)
});
