//! A body in the Go style, with each kind of delimiters.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use prompt_fuzz::fields::{Angle, AngleRequiring, Go};
use prompt_fuzz::grammar::Grammar;
use prompt_fuzz::templates::Subject;
use typed_prompt::catalog;

type Subjects = (Subject<Angle>, Subject<AngleRequiring>, Subject<Go>);

static SUBJECTS: LazyLock<Subjects> = LazyLock::new(|| {
    let all = catalog![Angle, AngleRequiring, Go];
    (Subject::new(&all, "angle"), Subject::new(&all, "angle_requiring"), Subject::new(&all, "go"))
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
    let (angle, requiring, go) = &*SUBJECTS;
    if angle.renders(body) {
        requiring.accepts(body);
    }
    go.renders(&Vec::from_iter(body.iter().copied().map(swapped)));
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    static GRAMMAR: LazyLock<Grammar> =
        LazyLock::new(|| Grammar::new(include_str!("../grammars/go_template")));
    GRAMMAR.mutate(data, size, most, seed)
});
