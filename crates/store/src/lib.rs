//! Benben's durable journal, its sled index and the key file.
