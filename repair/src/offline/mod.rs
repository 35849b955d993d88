//! Repair and planning from a model alone, with no application.
