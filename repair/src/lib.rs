//! Matches widgets, repairs traces and decides what may turn green.
