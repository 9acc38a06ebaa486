//! The answer to any call.

use serde::Serialize;

use crate::documents::Document;
use crate::view::{
    ChatLine, DaemonStatus, Finding, Friend, GameBrief, Imported, Knocked, Offered, OpenGame, Peer,
    Profile,
};
use crate::{GameView, MailboxView};

macro_rules! replies {
    ($($name:ident($kind:ty),)*) => {
        /// The answer to any call. Its JSON is that of the value inside.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        #[allow(missing_docs, reason = "each call names its own")]
        pub enum Reply {
            $($name($kind),)*
        }
        $(
            impl From<$kind> for Reply {
                fn from(value: $kind) -> Self {
                    Self::$name(value)
                }
            }
        )*
    };
}

replies! {
    Done(()),
    Text(String),
    Status(DaemonStatus),
    Profile(Profile),
    Offered(Offered),
    Knocked(Knocked),
    Imported(Imported),
    Game(Box<GameView>),
    Games(Vec<GameBrief>),
    Chat(Vec<ChatLine>),
    OpenGames(Vec<OpenGame>),
    Peers(Vec<Peer>),
    Friends(Vec<Friend>),
    Mailbox(MailboxView),
    Tournament(Box<crate::TournamentView>),
    Tournaments(Vec<crate::TournamentView>),
    Findings(Vec<Finding>),
    Documents(Vec<Document>),
}
