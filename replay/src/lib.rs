//! Runs scripts on a private desktop into traces.
