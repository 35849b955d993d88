//! Turns a run's events into terminal output, JSON, JUnit and HTML.
