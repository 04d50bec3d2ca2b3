//! Histories in each provider's JSON come back unchanged, and mean the same to the others.

pub mod histories;
mod refused;
mod round_trips;
