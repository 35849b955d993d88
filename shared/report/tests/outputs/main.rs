//! Every output of one drawn run, whose texts try to break out of each format.

mod browser;
mod page;
mod sample;
mod schemas;
mod text;
