//! Benben's terminal client.
