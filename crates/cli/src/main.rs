//! The `benben` command.

fn main() {}
