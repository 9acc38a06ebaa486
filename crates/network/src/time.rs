//! Waiting, by whichever timer the system has.

use std::io;
use std::time::Duration;

use crate::system::sleep;

/// No timer is set for a future that is ready at once, as most reads and writes are.
pub(crate) async fn timeout<T>(time: Duration, future: impl Future<Output = T>) -> io::Result<T> {
    tokio::select! {
        biased;
        value = future => Ok(value),
        () = async { sleep(time).await } => Err(io::ErrorKind::TimedOut.into()),
    }
}
