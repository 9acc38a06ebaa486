//! Benben's libp2p node.
