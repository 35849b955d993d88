//! The event-flow graph of one build.
