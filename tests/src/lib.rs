//! Benben's simulator, and tests with real processes and terminals.
