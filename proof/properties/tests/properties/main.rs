//! Properties that must hold for any template and any data. `PROPERTY_CASES` sets how many seeds
//! each one tries, and `PROPERTY_SEED` the first.

mod budgets;
mod data;
mod fences;
mod generator;
mod go;
mod jinja_oracle;
mod layout;
mod messages;
mod providers;
mod random;
mod scratch;
mod serde_types;
mod soundness;

use fastrand::Rng;

use random::{pick, text_of};

/// Each seed, with its generator.
fn seeds(usual: u64) -> impl Iterator<Item = (u64, Rng)> {
    let setting = |name, usual| match std::env::var(name) {
        Ok(text) => text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")),
        Err(_) => usual,
    };
    let first = setting("PROPERTY_SEED", 0);
    (first..first + setting("PROPERTY_CASES", usual)).map(|seed| (seed, Rng::with_seed(seed)))
}
