//! Reading what a screen shows, without letting the reads pile up.

use std::mem::{self, Discriminant};

use benben_model::call::Call;

use crate::Request;

/// The refreshes under way: one of each kind of call, and at most one more that waits for it.
#[derive(Default)]
pub struct Refreshes {
    running: Vec<Running>,
}

struct Running {
    kind: Discriminant<Call>,
    /// The newest request of this kind. The running one may have been answered too early for it.
    next: Option<Request>,
}

impl Refreshes {
    /// Takes a request, and gives it back if it is to start now.
    pub fn offer(&mut self, request: Request) -> Option<Request> {
        let kind = mem::discriminant(request.call());
        if let Some(running) = self.running.iter_mut().find(|running| running.kind == kind) {
            running.next = Some(request);
            return None;
        }
        self.running.push(Running { kind, next: None });
        Some(request)
    }

    /// Notes that a call has been answered, and gives the request that starts in its place.
    pub fn finish(&mut self, call: &Call) -> Option<Request> {
        let kind = mem::discriminant(call);
        let index = self.running.iter().position(|running| running.kind == kind)?;
        let next = self.running[index].next.take();
        if next.is_none() {
            self.running.swap_remove(index);
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use benben_model::call;

    use super::*;
    use crate::Action;

    fn show(id: usize) -> Request {
        Request::new(call::Show { id: Some(id.to_string()) }, |_| Action::Nothing)
    }

    #[test]
    fn a_storm_of_refreshes_becomes_the_first_and_the_last() {
        let mut refreshes = Refreshes::default();
        let started: Vec<_> = (0..1000).filter_map(|id| refreshes.offer(show(id))).collect();
        assert_eq!(started.len(), 1);
        let last = refreshes.finish(started[0].call()).unwrap();
        assert!(matches!(last.call(), Call::Show(show) if show.id.as_deref() == Some("999")));
        assert!(refreshes.finish(last.call()).is_none());
        assert!(refreshes.offer(show(0)).is_some());
    }

    #[test]
    fn a_slow_kind_holds_up_no_other() {
        let mut refreshes = Refreshes::default();
        assert!(refreshes.offer(Request::new(call::Lobby {}, |_| Action::Nothing)).is_some());
        assert!(refreshes.offer(show(0)).is_some());
    }
}
