//! What the parts' tests are made from.

use benben_protocol::address::Route;
use benben_protocol::entry::{Offer, Secret};
use benben_protocol::table::{Applicant, Table};
use benben_protocol::wire::Listing;
use benben_protocol::{Access, Contact, GameId, Identity, Millis, Name, Now, PlayerKey, Ticket};
use benben_rules::Setup;

use crate::draft::Host;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::{Config, HubQuotas, MemoryArchive, NetworkCommand, Output};

const SECRET: Secret = Secret([9; 32]);

pub(crate) fn identity(number: u8) -> Identity {
    Identity::from_secret(&[number; 32])
}

pub(crate) fn key(number: u8) -> PlayerKey {
    identity(number).key()
}

pub(crate) fn at(second: u64) -> Now {
    Now { epoch: 0, steady: Millis::seconds(second), wall: Millis::seconds(second) }
}

pub(crate) fn config() -> Config {
    Config::new(Name::lossy("login"))
}

pub(crate) fn hub_config() -> Config {
    let (keep, allowed) = (Millis::seconds(1000), Default::default());
    let quotas = HubQuotas { max_games: 9, max_games_per_peer: 9, max_bytes: 999, keep, allowed };
    Config { quotas: Some(quotas), ..config() }
}

pub(crate) fn route() -> Route {
    Route::new("/ip4/10.0.0.2/tcp/1".parse().unwrap())
}

/// A private game for two that key 1 has offered and joined.
pub(crate) fn offered_game() -> Game {
    let name = Name::lossy("Ada");
    let offer = Offer::new(&Setup::standard("gnaqush", 2).unwrap(), name.clone(), SECRET).unwrap();
    let mut table = Table::host(identity(1), offer, SECRET, at(0)).unwrap();
    table.join(at(0), Applicant::Me(name), None).unwrap();
    Game::new(table, Default::default())
}

pub(crate) fn listing(host: u8, serial: u8) -> Listing {
    let id = GameId(std::array::from_fn(|index| if index == 0 { serial } else { host }));
    let issuer = Contact { key: key(host), addresses: Vec::new() };
    Listing {
        id,
        host: key(host),
        name: Name::lossy("Bo"),
        game: "gnaqush".parse().unwrap(),
        players: 2,
        free: 1,
        options: Vec::new(),
        clock: None,
        label: None,
        follows: None,
        ticket: Some(Ticket { game: id, access: Access::Player(SECRET), issuer, hubs: Vec::new() }),
    }
}

/// Makes the write that is due, and gives all that is then released.
pub(crate) fn commit(out: &mut Outbox, archive: &mut MemoryArchive) -> Vec<Output> {
    let barrier = out.barrier();
    barrier.sort();
    if let Some(Output::Write(id, changes)) = barrier.start_write() {
        archive.apply(changes);
        barrier.finish_write(id);
    }
    std::iter::from_fn(|| barrier.next_output()).collect()
}

/// The same, for what goes to the network.
pub(crate) fn sent(out: &mut Outbox) -> Vec<NetworkCommand> {
    let command = |output| if let Output::Network(command) = output { Some(command) } else { None };
    commit(out, &mut MemoryArchive::default()).into_iter().filter_map(command).collect()
}

pub(crate) fn host() -> Host {
    Host { me: identity(1), name: Name::lossy("Ada"), secret: SECRET }
}
