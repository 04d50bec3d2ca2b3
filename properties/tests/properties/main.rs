//! Properties that must hold for any template and any data. `PROPERTY_CASES` sets how many seeds
//! each one tries.

mod data;
mod fences;
mod generator;
mod jinja_oracle;
mod messages;

use fastrand::Rng;

/// Each seed, with its generator.
fn seeds(usual: u64) -> impl Iterator<Item = (u64, Rng)> {
    let count = std::env::var("PROPERTY_CASES").map_or(usual, |count| count.parse().unwrap());
    (0..count).map(|seed| (seed, Rng::with_seed(seed)))
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Text made of up to `most` pieces.
fn text_of(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| pick(rng, pieces)).collect()
}
