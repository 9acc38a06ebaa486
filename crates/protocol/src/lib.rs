//! Signed entries and the agreement on them, with no I/O.
