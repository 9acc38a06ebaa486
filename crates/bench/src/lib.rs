//! Benben's benchmarks, each beside a floor measured in the same run.
