//! Explores a live application into an event-flow graph.
