//! One module for each command, and the list of them.

mod accept;
mod add;
mod admit;
mod analyse;
mod archive;
mod arena;
mod backup;
mod block;
mod challenge;
mod challenges;
mod chat;
mod check;
mod claim;
mod completions;
mod config;
mod daemon;
mod decline;
mod demo;
mod doctor;
mod draw;
mod event;
mod events;
mod export;
mod friends;
mod games;
mod hint;
mod hub;
mod import;
mod join;
mod key;
mod knock;
mod learn;
mod leave;
mod life;
mod lobby;
mod mailbox;
mod man;
mod name;
mod new;
mod open;
mod pause;
mod peers;
mod perft;
mod play;
mod play_move;
mod puzzles;
mod rematch;
mod replay;
mod resign;
mod restore;
mod resume;
mod review;
mod rules;
mod service;
mod show;
mod standings;
mod start;
mod takeback;
mod ticket;
mod trust;
mod unblock;
mod verify;
mod wait;
mod watch;
mod web;

use crate::context::Context;
use crate::exit::Outcome;

/// Declares the commands in the groups and the order in which the help lists them.
macro_rules! commands {
    ($($title:literal { $($name:ident: $module:ident,)* })*) => {
        #[derive(Debug, clap::Subcommand)]
        pub(crate) enum Command {
            $($($name(Box<$module::Args>),)*)*
        }

        pub(crate) const GROUPS: &[(&str, &[&str])] = &[$(($title, &[$(stringify!($name)),*])),*];

        impl Command {
            pub(crate) fn run(self, context: &Context) -> Outcome {
                match self {
                    $($(Self::$name(args) => args.run(context),)*)*
                }
            }
        }
    };
}

commands! {
    "In the terminal client" {
        Play: play,
        Open: open,
        Learn: learn,
        Puzzles: puzzles,
        Review: review,
    }
    "In a browser" {
        Web: web,
    }
    "Starting a game" {
        New: new,
        Join: join,
        Watch: watch,
        Lobby: lobby,
        Knock: knock,
        Ticket: ticket,
        Admit: admit,
        Add: add,
        Start: start,
        Leave: leave,
        Rematch: rematch,
        Resume: resume,
        Event: event,
    }
    "Playing" {
        Games: games,
        Show: show,
        Move: play_move,
        Wait: wait,
        Hint: hint,
        Chat: chat,
        Draw: draw,
        Takeback: takeback,
        Pause: pause,
        Accept: accept,
        Decline: decline,
        Resign: resign,
        Claim: claim,
        Archive: archive,
    }
    "People" {
        Name: name,
        Friends: friends,
        Challenge: challenge,
        Challenges: challenges,
        Block: block,
        Unblock: unblock,
    }
    "Records and keys" {
        Export: export,
        Import: import,
        Verify: verify,
        Standings: standings,
        Key: key,
        Backup: backup,
        Restore: restore,
        Trust: trust,
        Check: check,
    }
    "Rules and bots" {
        Rules: rules,
        Replay: replay,
        Analyse: analyse,
        Perft: perft,
        Life: life,
        Arena: arena,
        Demo: demo,
    }
    "Daemon and network" {
        Daemon: daemon,
        Service: service,
        Mailbox: mailbox,
        Hub: hub,
        Peers: peers,
        Doctor: doctor,
        Config: config,
        Events: events,
    }
    "Your shell" {
        Completions: completions,
        Man: man,
    }
}
