//! Parses, interprets and edits each script language.
