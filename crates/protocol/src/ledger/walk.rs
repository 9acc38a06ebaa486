//! The walk from the start to the verdict. `docs/protocol.md` gives it in words.

use benben_rules::{Position, Seat, SeatSet};

use super::chain::Chain;
use super::head_node::{HeadNode, NodeId, Transition};
use super::signers::Signers;
use crate::entry::{Body, Seal, Verified};
use crate::{Departure, EndedBy, Grade, Outcome, Timeout, Verdict, Word};

/// A verdict, and what was learned on the way to it.
#[derive(Clone, Debug)]
pub(crate) struct Walk {
    pub(crate) verdict: Verdict,
    pub(crate) position: Position,
    /// The heads passed, by depth.
    pub(crate) path: Vec<NodeId>,
    pub(crate) end: NodeId,
    /// The moves that stand, opening included.
    pub(crate) moves: Vec<Word>,
    /// Judges who voted Late where a link was taken, and may not endorse it yet.
    pub(crate) bound: Signers,
    /// Judges who have passed such a vote, and have yet to say so by endorsing the link.
    pub(crate) silent: Signers,
}

impl Walk {
    pub(crate) fn passes(&self, chain: &Chain, id: NodeId) -> bool {
        self.path.get(chain[id].depth as usize) == Some(&id)
    }
}

enum Turn {
    Take(NodeId),
    Leave(Option<Timeout>),
    Stop,
    Dispute,
}

#[derive(Default)]
struct Walker {
    resigning: Signers,
    contested: bool,
    signed_twice: Signers,
    bound: Signers,
    silent: Signers,
    departures: Vec<Departure>,
}

/// The way so far.
struct Trail {
    path: Vec<NodeId>,
    moves: Vec<Word>,
}

impl Trail {
    /// As much of an earlier walk as no later entry can have changed, and the head to go on from.
    fn resume(chain: &Chain, earlier: Option<Walk>) -> (Self, NodeId) {
        let mut trail = Self { path: Vec::new(), moves: chain.opening.clone() };
        let Some(Walk { mut path, moves, end, .. }) = earlier else {
            return (trail, NodeId::START);
        };
        if chain[end].depth <= chain.plain_depth {
            path.pop();
            return (Self { path, moves }, end);
        }
        let (plain, at) = (chain.plain_depth as usize, path[chain.plain_depth as usize]);
        path.truncate(plain);
        path.iter().chain([&at]).for_each(|&id| trail.follow(&chain[id]));
        (Self { path, ..trail }, at)
    }

    fn follow(&mut self, node: &HeadNode) {
        match node.via {
            Transition::Move(word) => self.moves.push(word),
            _ => self.moves.truncate(node.ply as usize),
        }
    }
}

/// Walks a chain. An `earlier` walk of the same chain only saves time.
pub(super) fn walk(chain: &mut Chain, earlier: Option<Walk>) -> Walk {
    let mut walker = Walker { signed_twice: chain.forkers, ..Walker::default() };
    let (mut trail, mut at) = Trail::resume(chain, earlier);
    let forked = loop {
        trail.path.push(at);
        let Some(mover) = chain[at].to_move else { break false };
        walker.resigning |= chain[at].resigns;
        at = match walker.turn(chain, at, mover) {
            Turn::Take(next) => {
                walker.pass_votes(chain, at, next);
                next
            }
            Turn::Leave(timeout) => {
                walker.departures.push(Departure { seat: mover, ply: chain[at].ply, timeout });
                chain.depart(at, mover)
            }
            Turn::Stop => break false,
            Turn::Dispute => break true,
        };
        walker.resigning = walker.resigning - mover.into();
        trail.follow(&chain[at]);
    };
    walker.conclude(chain, trail, at, forked)
}

impl Walker {
    fn turn(&mut self, chain: &Chain, at: NodeId, mover: Seat) -> Turn {
        let links = &chain[at].links;
        let resigning = self.resigning.meets(mover.into());
        if resigning && links.is_empty() {
            return Turn::Leave(None);
        }
        if resigning {
            self.signed_twice |= mover.into();
        }
        match self.timeout(chain, at, mover) {
            Some(timeout) if timeout.one_sided && !links.is_empty() => self.contested = true,
            Some(timeout) => return Turn::Leave(Some(timeout)),
            None => {}
        }
        match links[..] {
            [] => Turn::Stop,
            [only] if !resigning => Turn::Take(only),
            _ => choose(chain, at, mover, self.resigning),
        }
    }

    fn timeout(&self, chain: &Chain, at: NodeId, mover: Seat) -> Option<Timeout> {
        let node = &chain[at];
        if node.lates.is_empty() || self.contested {
            return None;
        }
        let undecided = chain.judges(at) - node.lates - self.resigning;
        let ends_here =
            |entry: &&Verified| matches!(entry.body, Body::Seal(Seal { winners: Some(_), .. }));
        let content = node.entries.iter().filter(ends_here).map(|entry| chain.signer(entry.author));
        let insisting = node.lates - self.resigning - link_endorsers(chain, at) - content.collect();
        if !undecided.is_empty() || insisting.is_empty() {
            return None;
        }
        let voters = node.lates.seats();
        let mut sides = voters.iter().map(|seat| chain.sides[seat.index()]);
        Some(Timeout {
            head: node.head,
            voters,
            one_sided: sides.next().is_some_and(|first| sides.all(|side| side == first)),
            accepted: node.departure.is_some_and(|id| chain[id].endorsers.meets(mover.into())),
        })
    }

    /// Notes what the judges owe where a link is taken in spite of a Late vote.
    fn pass_votes(&mut self, chain: &Chain, at: NodeId, next: NodeId) {
        let lates = chain[at].lates;
        if lates.is_empty() {
            return;
        }
        let endorsers = link_endorsers(chain, at);
        if !endorsers.meets(chain.judges(at) - lates - self.resigning) {
            self.bound |= lates - endorsers;
        }
        self.silent |= chain.judges(at) - chain[next].endorsers;
    }

    fn conclude(mut self, chain: &Chain, trail: Trail, end: NodeId, forked: bool) -> Walk {
        let (node, Trail { path, moves }) = (&chain[end], trail);
        let mut position = chain.position(end);
        let ended_by = match (node.to_move, node.via) {
            _ if forked => Some(EndedBy::Dispute),
            (None, Transition::Draw) => Some(EndedBy::Agreement),
            (None, Transition::Departure(_)) => {
                match self.departures.last().and_then(|last| last.timeout) {
                    Some(_) => Some(EndedBy::Timeout),
                    None => Some(EndedBy::Resignation),
                }
            }
            (None, _) => Some(EndedBy::Rules),
            _ if self.let_resigners_leave(&mut position, node.ply) => Some(EndedBy::Resignation),
            _ => None,
        };
        let to_move = if ended_by.is_some() { None } else { node.to_move };
        let outcome = ended_by.or(self.contested.then_some(EndedBy::Dispute)).map(|ended_by| {
            Outcome { winners: position.winners(), ended_by, grade: self.grade(ended_by) }
        });
        let result = outcome.filter(|outcome| outcome.grade != Grade::Disputed);
        if self.contested && result.is_some() {
            self.bound = Signers::NONE;
        }
        let verdict = Verdict {
            head: node.head,
            ply: node.ply,
            to_move,
            resigning: (self.resigning & position.active().into()).seats(),
            contested: self.contested,
            paused: node.paused,
            departures: self.departures,
            outcome,
            sealed_by: result
                .map_or(SeatSet::EMPTY, |result| sealers(chain, &path, result).seats()),
            signed_twice: self.signed_twice.seats(),
        };
        Walk { verdict, position, path, end, moves, bound: self.bound, silent: self.silent }
    }

    /// Takes the resigning seats out if that ends the game, and says whether it does.
    fn let_resigners_leave(&mut self, position: &mut Position, ply: u32) -> bool {
        if self.resigning.is_empty() {
            return false;
        }
        let mut after = position.clone();
        let mut departures = Vec::new();
        for seat in self.resigning.seats().iter() {
            after.leave(seat);
            departures.push(Departure { seat, ply, timeout: None });
            if after.to_move().is_none() {
                *position = after;
                self.departures.append(&mut departures);
                return true;
            }
        }
        false
    }

    fn grade(&self, ended_by: EndedBy) -> Grade {
        let timeouts = self.departures.iter().filter_map(|departure| departure.timeout);
        match ended_by {
            EndedBy::Dispute => Grade::Disputed,
            _ => timeouts.map(|timeout| timeout.grade()).min().unwrap_or(Grade::Proved),
        }
    }
}

/// Settles a fork: an option stands if it is the only one that another active seat backs. A seat that
/// is resigning has nothing left to defend, and could only spoil the result, so it backs nothing.
fn choose(chain: &Chain, at: NodeId, mover: Seat, resigning: Signers) -> Turn {
    let node = &chain[at];
    let leavers = node.departure.map_or(Signers::NONE, |id| chain[id].endorsers);
    let leave = resigning.meets(mover.into()).then_some((Turn::Leave(None), leavers));
    let links = node.links.iter().map(|&id| (Turn::Take(id), chain[id].endorsers));
    let mut options: Vec<_> = leave.into_iter().chain(links).collect();

    let (mut seen, mut torn) = (Signers::NONE, Signers::NONE);
    for &(_, endorsers) in &options {
        torn |= seen & endorsers;
        seen |= endorsers;
    }
    let backers = (seen & node.active.without(mover).into()) - torn - resigning;
    if !backers.is_empty() {
        options.retain(|(_, endorsers)| endorsers.meets(backers));
        if options.len() > 1 {
            return Turn::Dispute;
        }
    }
    options.into_iter().next().map_or(Turn::Stop, |(turn, _)| turn)
}

fn link_endorsers(chain: &Chain, at: NodeId) -> Signers {
    chain[at].links.iter().map(|&id| chain[id].endorsers).collect()
}

/// Who sealed these winners anywhere on the path. A resignation can race a move, so honest seals of
/// one result need not name one head.
pub(crate) fn sealers(chain: &Chain, path: &[NodeId], result: Outcome) -> Signers {
    let entries = path.iter().flat_map(|&id| &chain[id].entries);
    entries
        .filter(|entry| {
            matches!(entry.body, Body::Seal(Seal { winners, .. }) if winners == Some(result.winners))
        })
        .map(|entry| chain.signer(entry.author))
        .collect()
}
