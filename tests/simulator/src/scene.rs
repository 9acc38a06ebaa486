//! A world as text, for finding out why a seed failed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::World;

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut holders = BTreeMap::new();
        for (who, computer) in self.computers.iter().enumerate() {
            let table = self.table(who);
            let seat = table.and_then(|table| table.ledger().seat_of(computer.key));
            let (is_honest, may_sign) = (computer.is_honest, table.map(|it| it.may_sign()));
            writeln!(f, "computer {who}: honest {is_honest}, {seat:?}, may sign {may_sign:?}")?;
            let failures = computer.replies.values().filter_map(|reply| reply.as_ref().err());
            let said = computer.log.iter().chain(failures.map(|failure| &failure.message));
            BTreeSet::from_iter(said).into_iter().try_for_each(|line| writeln!(f, "  {line}"))?;
            for entry in table.into_iter().flat_map(|table| table.ledger().entries()) {
                let key = (self.audit.born.get(&entry.id()), entry.id());
                holders.entry(key).or_insert((entry, Vec::new())).1.push(who);
            }
        }
        for ((born, id), (entry, holders)) in holders {
            let (born, author) = (born.map_or(0, |born| born.0), self.find(entry.author));
            let (kind, head) = (entry.body.kind(), entry.body.head());
            writeln!(
                f,
                "{born:>7} ms {id:?} {kind} by {author:?} at {head:?}, held by {holders:?}"
            )?;
        }
        Ok(())
    }
}
