//! Reading all that a relay holds by some authors, though it gives only so much to a query.

use std::collections::BTreeSet;

use benben_protocol::mailbox::{Author, EventId, Filter};

const PAGE_EVENTS: usize = 500;
/// A page this short that brings nothing new is taken to be the last.
const SHORT_PAGE: usize = 10;
/// One reading ends after this many events or pages, whatever is left.
const MOST_EVENTS: usize = 20_000;
const MOST_PAGES: usize = 2000;

/// Pages go back in time. Dates serve only to turn them, so a sender's wrong clock hides nothing.
#[derive(Debug)]
pub(super) struct Paging {
    filter: Filter,
    seen: BTreeSet<EventId>,
    page: Page,
    pages: usize,
    longest_page: usize,
}

#[derive(Debug, Default)]
struct Page {
    events: usize,
    has_news: bool,
    oldest: Option<u64>,
}

impl Paging {
    pub(super) fn new(authors: Vec<Author>) -> Self {
        Self {
            filter: Filter::by(authors, PAGE_EVENTS),
            seen: BTreeSet::new(),
            page: Page::default(),
            pages: 0,
            longest_page: SHORT_PAGE,
        }
    }

    /// The query for the page that is due.
    pub(super) fn filter(&self) -> Filter {
        self.filter.clone()
    }

    /// Counts a sound event of this page, and says whether it is new.
    pub(super) fn add(&mut self, id: EventId, created_at: u64) -> bool {
        let is_new = self.seen.len() < MOST_EVENTS && self.seen.insert(id);
        // One that the relay slips in out of turn must not make the next page skip others.
        if self.filter.until.is_none_or(|until| created_at <= until) {
            self.page.events += 1;
            self.page.oldest = Some(self.page.oldest.map_or(created_at, |it| it.min(created_at)));
        }
        self.page.has_news |= is_new;
        is_new
    }

    /// Ends a page, and says whether another is needed.
    pub(super) fn turn(&mut self) -> bool {
        let Page { events, has_news, oldest } = std::mem::take(&mut self.page);
        let Some(oldest) = oldest else { return false };
        let may_be_cut = has_news || events >= self.longest_page;
        self.longest_page = self.longest_page.max(events);
        self.pages += 1;
        // Relays disagree on whether `until` includes its own second, so pages overlap by one.
        let until = self.filter.until.unwrap_or(u64::MAX);
        let next = if has_news { oldest.saturating_add(1) } else { oldest };
        self.filter.until = Some(next.min(until.saturating_sub(1)));
        may_be_cut && until > 0 && self.pages < MOST_PAGES && self.seen.len() < MOST_EVENTS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads events of these dates, and gives how many were found and in how many queries.
    fn read(dates: &[u64], cap: usize, is_inclusive: bool) -> (usize, usize) {
        let mut stored = Vec::from_iter(dates.iter().copied().zip(0_u32..));
        stored.sort_by(|a, b| b.cmp(a));
        let (mut paging, mut found, mut queries) = (Paging::new(Vec::new()), 0, 0);
        loop {
            let until = paging.filter().until.map(|until| until + u64::from(is_inclusive));
            let page = stored.iter().filter(|(date, _)| until.is_none_or(|until| *date < until));
            for &(date, number) in page.take(cap) {
                let mut id = EventId([0; 32]);
                id.0[..4].copy_from_slice(&number.to_le_bytes());
                found += usize::from(paging.add(id, date));
            }
            queries += 1;
            if !paging.turn() {
                return (found, queries);
            }
        }
    }

    #[test]
    fn every_event_is_found_whatever_the_cap_and_the_meaning_of_until() {
        for (cap, each_second) in [(500, 1), (500, 300), (20, 7), (20, 20), (10, 3)] {
            let dates = Vec::from_iter((0..1300).map(|index| 1000 + index / each_second));
            for is_inclusive in [true, false] {
                assert_eq!(read(&dates, cap, is_inclusive).0, 1300, "{cap} {each_second}");
            }
        }
    }

    #[test]
    fn a_second_that_overflows_a_page_does_not_hide_earlier_ones() {
        let dates = [vec![2000; 600], vec![1000; 5]].concat();
        assert_eq!((read(&dates, 500, true).0, read(&dates, 500, false).0), (505, 505));
    }

    #[test]
    fn a_short_game_takes_two_queries() {
        assert_eq!(read(&[], 500, true), (0, 1));
        assert_eq!(read(&[5, 5, 6, 90_000], 500, true), (4, 2));
    }
}
