//! The Benben daemon, which carries out what the protocol decides.
