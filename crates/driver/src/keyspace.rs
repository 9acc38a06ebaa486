//! The node's keyspaces, as they are stored.

use benben_formats::batch::Keyspace as Stored;
use benben_node::Keyspace;

/// The keyspace whose number is stored for this one.
pub fn stored(keyspace: Keyspace) -> Stored {
    match keyspace {
        Keyspace::Live => Stored::Live,
        Keyspace::Past => Stored::Past,
        Keyspace::Topics => Stored::Topics,
        Keyspace::Friends => Stored::Friends,
        Keyspace::Addresses => Stored::Addresses,
        Keyspace::Challenges => Stored::Challenges,
        Keyspace::Settings => Stored::Settings,
    }
}
