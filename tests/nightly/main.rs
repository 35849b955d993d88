//! The nightly job from outside: night after night, on many machines, and when things go wrong.

#[path = "../common/mod.rs"]
mod common;

mod coverage;
mod mishaps;
mod shards;
mod suite;
mod week;
