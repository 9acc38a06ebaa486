//! Why the network cannot start.

use libp2p::Multiaddr;

/// Why the network cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum NetworkError {
    #[error("cannot listen on {address}: {cause}; choose another with --listen, or port 0 for any")]
    Listen { address: Multiaddr, cause: String },
    #[error("cannot start the network: {0}")]
    Setup(String),
}

impl NetworkError {
    pub(crate) fn setup(cause: impl ToString) -> Self {
        Self::Setup(cause.to_string())
    }
}
