//! The requests, events and views of Benben's control socket, and a client for it.
