//! A body in the Go style, with each kind of delimiters.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use prompt_fuzz::grammar::mutate_template;
use prompt_fuzz::templates::Target;
use properties::fields::{Angle, AngleRequiring, Go};
use properties::grammar::ANGLE;
use typed_prompt::catalog;

type Targets = (Target<Angle>, Target<AngleRequiring>, Target<Go>);

static TARGETS: LazyLock<Targets> = LazyLock::new(|| {
    let all = catalog![Angle, AngleRequiring, Go];
    (Target::new(&all, "angle"), Target::new(&all, "angle_requiring"), Target::new(&all, "go"))
});

/// Angles for braces and braces for angles, so that one corpus serves both syntaxes.
fn swapped(byte: u8) -> u8 {
    match byte {
        b'<' => b'{',
        b'>' => b'}',
        b'{' => b'<',
        b'}' => b'>',
        other => other,
    }
}

fuzz_target!(|body: &[u8]| {
    let (angle, requiring, go) = &*TARGETS;
    if angle.renders(body) {
        requiring.accepts(body);
    }
    go.renders(&Vec::from_iter(body.iter().copied().map(swapped)));
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_template(&ANGLE, data, size, most, seed)
});
