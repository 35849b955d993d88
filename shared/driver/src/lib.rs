//! A private desktop on which steps are performed and observed.
