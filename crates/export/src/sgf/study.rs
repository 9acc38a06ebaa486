//! Reading Benben's own SGF back.

use benben_protocol::entry::Step;
use benben_protocol::{GameId, Name};
use benben_rules::eye_of_ra::{Colour, EyeOfRa, Move, Point};
use benben_rules::{Game, Setup};
use serde::{Deserialize, Serialize};
use sgf_parse::SgfNode;
use sgf_parse::go::{self, Prop};

use super::tree::Tree;
use super::{DETAILS, Remark, VARIATION, root};
use crate::notes::{Comment, Notes, Place};

/// The parser's tree is as deep as a line is long, and takes stack to drop.
const MOST_NODES: usize = 5000;

/// A game that was read from SGF. Nothing in it is signed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Study {
    /// The hash of the file, under which further notes are kept. It is not the game's own id, so
    /// that a file cannot pass for a signed game.
    pub id: GameId,
    /// By seat.
    pub names: Vec<Option<Name>>,
    /// The moves and departures.
    pub steps: Vec<Step>,
    /// Its comments and variations.
    pub notes: Notes,
    /// How many variations were cut short at a move that the rules refuse.
    pub cut_short: usize,
    options: Vec<(String, String)>,
    /// The values of [`DETAILS`].
    details: Vec<String>,
}

/// Why a file cannot be reviewed as SGF.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum StudyError {
    #[error("this SGF is damaged or cut short ({0}); export the game again")]
    Damaged(String),
    #[error("this SGF has more than {MOST_NODES} nodes")]
    TooLong,
    #[error(
        "this SGF does not name a game of Eye of Ra and its settings, as Benben's own does; \
         `benben life` reads the board of any other"
    )]
    Foreign,
    #[error("move {ply} of this SGF is refused: {why}")]
    Refused { ply: usize, why: String },
}

impl Study {
    /// Whether a text is meant as SGF, and not as a record.
    pub fn is_sgf(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').trim_start().starts_with('(')
    }

    /// Reads a game that Benben wrote, and that other programs may have added to.
    pub fn read(text: &str) -> Result<Self, StudyError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if text.matches(';').nth(MOST_NODES).is_some() {
            return Err(StudyError::TooLong);
        }
        let games = go::parse(&text).map_err(|error| StudyError::Damaged(error.to_string()))?;
        let mut node = games.first().ok_or(StudyError::Foreign)?;
        let (names, options) = terms(&value(node, "GC")).ok_or(StudyError::Foreign)?;
        let mut study = Self {
            id: GameId(blake3::hash(text.trim().as_bytes()).into()),
            names,
            steps: Vec::new(),
            notes: Notes::default(),
            cut_short: 0,
            options,
            details: DETAILS.map(|name| value(node, name)).into(),
        };
        let mut main = Replay { game: study.start()?, steps: Vec::new() };
        loop {
            let comment = main.enter(node).map_err(|why| {
                let ply = main.steps.iter().filter_map(|step| step.as_move()).count() + 1;
                StudyError::Refused { ply, why }
            })?;
            let place = Place { steps: main.steps.len(), tried: Vec::new() };
            study.notes.set_comment(place, comment);
            let mut children = node.children().peekable();
            let next = children.next_if(|child| value(child, "N") != VARIATION);
            study.add_variations(&main, children.collect());
            let Some(next) = next else { break };
            node = next;
        }
        if study.result().is_some() {
            main.accept_stone();
        }
        Ok(Self { steps: main.steps, ..study })
    }

    /// The game and its options.
    pub fn setup(&self) -> Result<Setup, StudyError> {
        Setup::new(EyeOfRa::ABOUT.id, self.names.len(), self.options.iter().cloned())
            .map_err(|error| StudyError::Damaged(error.to_string()))
    }

    /// The result that the file states, such as `B+R`.
    pub fn result(&self) -> Option<&str> {
        let (_, stated) = DETAILS.iter().zip(&self.details).find(|(name, _)| **name == "RE")?;
        (!stated.is_empty()).then_some(stated)
    }

    /// Writes it as SGF again, with these notes in place of its own.
    pub fn write(&self, notes: &Notes) -> Result<String, StudyError> {
        let mut tree = Tree::new(root(&self.details), self.start()?, &self.steps);
        tree.annotate(notes);
        Ok(tree.write())
    }

    fn start(&self) -> Result<EyeOfRa, StudyError> {
        self.setup()?.start().downcast().cloned().ok_or(StudyError::Foreign)
    }

    fn add_variations(&mut self, main: &Replay, branches: Vec<&SgfNode<Prop>>) {
        let start = || Replay { game: main.game.clone(), steps: Vec::new() };
        let mut open: Vec<_> = branches.into_iter().map(|node| (start(), node)).collect();
        while let Some((mut line, node)) = open.pop() {
            let entered = line.enter(node);
            let tried = line.steps.iter().filter_map(|step| step.as_move()).collect();
            let place = Place { steps: main.steps.len(), tried };
            match entered {
                Ok(Some(comment)) => self.notes.set_comment(place, Some(comment)),
                Ok(None) if node.children().next().is_some() => {}
                Ok(None) => self.notes.add_variation(place),
                Err(_) => {
                    self.notes.add_variation(place);
                    self.cut_short += 1;
                    continue;
                }
            }
            open.extend(node.children().map(|child| (line.clone(), child)));
        }
    }
}

/// A line of nodes, played through the rules.
#[derive(Clone)]
struct Replay {
    game: EyeOfRa,
    steps: Vec<Step>,
}

impl Replay {
    /// Plays a node's move and what its remarks tell of, and gives the rest of its comment.
    fn enter(&mut self, node: &SgfNode<Prop>) -> Result<Option<Comment>, String> {
        if ["AB", "AW", "AE"].iter().any(|name| node.get_property(name).is_some()) {
            return Err("stones are set up, and not played".to_owned());
        }
        match node.get_move() {
            Some(Prop::B(mv)) => self.place(Colour::Black, *mv)?,
            Some(Prop::W(mv)) => self.place(Colour::White, *mv)?,
            _ => {}
        }
        let (comment, mut rest) = (value(node, "C"), Vec::new());
        for line in comment.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match Remark::read(line, &self.game) {
                Some(Remark::Leaves(seat)) => {
                    self.game.leave(seat);
                    self.steps.push(Step::Leave(seat));
                }
                Some(Remark::WrongChallenge(_)) => self.play(Move::Challenge)?,
                Some(Remark::RightChallenge(stone)) => {
                    self.accept_stone();
                    self.play(Move::Stone(stone))?;
                    self.play(Move::Challenge)?;
                }
                None => rest.push(line),
            }
        }
        Ok((!rest.is_empty()).then(|| Comment::lossy(&rest.join(" "))))
    }

    fn place(&mut self, colour: Colour, mv: go::Move) -> Result<(), String> {
        self.accept_stone();
        if self.game.to_move().is_some_and(|seat| self.game.colour(seat) != colour) {
            return Err(format!("it is not {}'s turn", colour.name()));
        }
        let point = |at: go::Point| Point::new(at.x, (Point::SIDE - 1).checked_sub(at.y)?);
        // Older programs write a pass as a point off the board.
        self.play(match mv {
            go::Move::Move(at) => point(at).map_or(Move::Pass, Move::Stone),
            go::Move::Pass => Move::Pass,
        })
    }

    /// A referee's `ok` has no node.
    fn accept_stone(&mut self) {
        if self.game.stone_to_answer().is_some() {
            let _ = self.play(Move::Ok);
        }
    }

    fn play(&mut self, mv: Move) -> Result<(), String> {
        let word = self.game.notation(mv).parse();
        self.game.play(mv).map_err(|refusal| refusal.to_string())?;
        self.steps.extend(word.map(Step::Move));
        Ok(())
    }
}

type Terms = (Vec<Option<Name>>, Vec<(String, String)>);

/// The players and the options in the game comment: its title, its settings, and a line a seat.
fn terms(about: &str) -> Option<Terms> {
    let mut parts = about.trim_start().strip_prefix(EyeOfRa::ABOUT.title)?.split("\nSeat ");
    let options = parts.next()?.split_whitespace().filter_map(|word| word.split_once('='));
    let options = options.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    let (mut names, mut has_white) = (Vec::new(), false);
    for line in parts {
        let (seat, rest) = line.split_once(" (")?;
        let (face, name) = rest.split_once("):")?;
        names.resize(seat.parse::<u8>().ok()?.into(), None);
        names.push(Some(Name::lossy(name)));
        has_white = face == Colour::White.name();
    }
    names.resize((names.len() + usize::from(!has_white)).max(2), None);
    Some((names, options))
}

fn value(node: &SgfNode<Prop>, name: &str) -> String {
    match node.get_property(name) {
        Some(Prop::C(text) | Prop::GC(text)) => text.text.clone(),
        Some(
            Prop::N(text)
            | Prop::GN(text)
            | Prop::EV(text)
            | Prop::PB(text)
            | Prop::PW(text)
            | Prop::RE(text),
        ) => text.text.clone(),
        _ => String::new(),
    }
}
