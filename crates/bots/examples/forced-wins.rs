//! Looks for an opening with which Black wins Eye of Ra quickly, whatever White does.
//!
//!     cargo run --release -p benben-bots --example forced-wins -- 5 eyes=outside
//!
//! Each Black player makes the same climb of three stones, and `normal` plays on from there. One
//! game that White survives refutes the climb. It is a search, and no proof that there is none.

use std::error::Error;

use benben_bots::{Decision, Level, Search, decide};
use benben_rules::eye_of_ra::{EyeOfRa, Face, Point};
use benben_rules::{Position, Setup};
use rayon::prelude::*;

/// A win in so many turns is a short one.
const TURNS: &str = "10";
/// The defences that a climb must beat, each with several seeds. The cheapest come first.
const DEFENDERS: [Level; 3] = [Level::Easy, Level::Normal, Level::Hard];
const SEEDS: u64 = 4;
/// Across and up: each way in which a stone may rise from another.
const RISES: [(i8, i8); 8] = [(-2, 1), (-1, 1), (0, 1), (1, 1), (2, 1), (-1, 2), (0, 2), (1, 2)];

/// Columns and rows on the south face, counted from 0.
type Climb = [(i8, i8); 3];

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let (players, options) = words.split_first().ok_or("give the players, and any options")?;
    let options = options.iter().filter_map(|option| option.split_once('='));
    let options = options.filter(|&(key, _)| key != "turns").chain([("turns", TURNS)]);
    let start = Setup::new("eye-of-ra", players.parse()?, options)?.start();
    let climbs = climbs();
    let is_unbeaten = |climb: &&Climb| {
        let beats = |level| (0..SEEDS).all(|seed| wins(&start, climb, level, seed) == Some(true));
        DEFENDERS.into_iter().all(beats)
    };
    let found: Vec<_> = climbs.par_iter().filter(is_unbeaten).collect();
    for climb in &found {
        let names = climb.iter().filter_map(|&stone| Some(on(Face::South, stone)?.to_string()));
        println!("{}", names.collect::<Vec<_>>().join(" "));
    }
    println!("{} of {} climbs won every game in {TURNS} turns", found.len(), climbs.len());
    Ok(())
}

/// All that start on line 4, in the left half or the middle. The others are their mirror images.
fn climbs() -> Vec<Climb> {
    let above = |(column, row): (i8, i8)| RISES.map(|(across, up)| (column + across, row + up));
    let mut climbs = Vec::new();
    for first in (3..=9).map(|column| (column, 3)) {
        for second in above(first) {
            climbs.extend(above(second).map(|third| [first, second, third]));
        }
    }
    climbs.retain(|climb| climb.iter().all(|&stone| on(Face::South, stone).is_some()));
    climbs
}

/// The point that is to `face` what this one is to the south face, if it is in the face.
fn on(face: Face, (column, row): (i8, i8)) -> Option<Point> {
    let (column, row) = match face {
        Face::South => (column, row),
        Face::West => (row, 18 - column),
        Face::North => (18 - column, 18 - row),
        Face::East => (18 - row, column),
    };
    let point = Point::new(column.try_into().ok()?, row.try_into().ok()?)?;
    face.points().contains(point).then_some(point)
}

fn wins(start: &Position, climb: &Climb, defender: Level, seed: u64) -> Option<bool> {
    let game = start.downcast::<EyeOfRa>()?;
    let (mut position, mut climbed) = (start.clone(), [0; 4]);
    for ply in 0.. {
        let Some(seat) = position.to_move() else { break };
        let face = game.variant().faces.get(seat.index());
        let next = face.and_then(|&face| on(face, *climb.get(climbed[seat.index()])?));
        // A handicap stone cannot climb yet, and White may have taken the point.
        if next.is_some_and(|point| position.play(&point.to_string()).is_ok()) {
            climbed[seat.index()] += 1;
            continue;
        }
        let level = if face.is_some() { Level::Normal } else { defender };
        match decide(&position, &Search::unhurried(level, seed * 1000 + ply))? {
            Decision::Move(mv) => drop(position.play(&mv).ok()?),
            Decision::Resign => position.leave(seat),
        }
    }
    Some(!position.winners().contains(game.white()))
}
