//! Getting started: `init`, `record` and the package.

#[path = "../common/mod.rs"]
mod common;

mod init;
mod package;
mod record;
