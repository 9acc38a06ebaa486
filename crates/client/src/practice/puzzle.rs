//! A puzzle in words, and a try at it.

use benben_bots::puzzle::{self, Aim, Goal, Grade, Puzzle, Role, Verdict};
use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_rules::eye_of_ra::EyeOfRa;
use benben_rules::{About, Position, Seat};

use super::{Attempt, Exercise, Hint, Progress, Source};
use crate::boards::{Stance, gnaqush};
use crate::coach::{Answer, PuzzleTry, Question};
use crate::words::capitalised;

pub(super) fn exercises(about: &'static About, grade: Grade) -> Vec<Exercise> {
    let exercise = |(index, puzzle): (usize, &Puzzle)| Exercise {
        title: title(puzzle.goal),
        idea: format!("You play {}. Any move that works counts.", side(&puzzle.position)),
        task: task(puzzle.goal),
        key: format!("puzzle {:.16}", puzzle.position.digest().to_string()),
        source: Source::Puzzle(about, index),
    };
    let all = puzzle::of(about).iter().enumerate();
    all.filter(|(_, puzzle)| puzzle.goal.grade() == grade).map(exercise).collect()
}

fn side(position: &Position) -> String {
    let seat = position.to_move().unwrap_or(Seat(0));
    match position.downcast::<EyeOfRa>() {
        Some(game) => capitalised(game.colour(seat).name()),
        None => format!("the {} pieces", gnaqush::words::shape(seat)),
    }
}

fn title(Goal { role, aim, moves }: Goal) -> String {
    let threat = match aim {
        Aim::Win => "Stop the win",
        Aim::Capture(_) => "Save the stones",
        Aim::Live(_) => "Spoil the eyes",
        Aim::Join(..) => "Cut",
        Aim::Ascend => "Stop the ascent",
        Aim::Lock => "Stay free",
    };
    match role {
        Role::Force => format!("{} in {moves}", capitalised(aim.name())),
        Role::Stop => threat.to_owned(),
    }
}

fn task(Goal { role, aim, moves }: Goal) -> String {
    let deed = match (aim, role) {
        (Aim::Win, _) => "win".to_owned(),
        (Aim::Capture(point), _) => format!("capture the stones at {point}"),
        (Aim::Live(point), _) => format!("give the group at {point} two true eyes"),
        (Aim::Join(from, to), _) => format!("join {from} and {to} into one chain"),
        (Aim::Ascend, _) => "have a piece ascend".to_owned(),
        (Aim::Lock, Role::Force) => "lock one more opposed piece".to_owned(),
        (Aim::Lock, Role::Stop) => "lock one more of your pieces".to_owned(),
    };
    let within = if moves == 1 { "in one move".to_owned() } else { format!("in {moves} moves") };
    match role {
        Role::Force => format!("{} {within}.", capitalised(&deed)),
        Role::Stop => format!("Your opponent threatens to {deed} {within}. Stop that."),
    }
}

pub(super) struct PuzzleAttempt {
    puzzle: &'static Puzzle,
    learner: Seat,
    so_far: PuzzleTry,
    progress: Progress,
    /// The opponent's answer to the last move, once that has been judged.
    replies: Option<Vec<String>>,
}

impl PuzzleAttempt {
    pub(super) fn new(about: &About, index: usize) -> Option<Self> {
        let puzzle = puzzle::of(about).get(index)?;
        let so_far = PuzzleTry { game: about.id.to_owned(), index, moves: Vec::new() };
        let learner = puzzle.position.to_move()?;
        Some(Self { puzzle, learner, so_far, progress: Progress::Trying, replies: None })
    }
}

impl Attempt for PuzzleAttempt {
    fn first(&self) -> Position {
        self.puzzle.position.clone()
    }

    fn steps(&self) -> Vec<Step> {
        self.so_far.moves.iter().flat_map(|text| text.parse()).map(Step::Move).collect()
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn stance(&self) -> Stance {
        let points: Vec<_> =
            self.puzzle.goal.aim.points().iter().map(ToString::to_string).collect();
        // In a team, the solver plays each of its seats in turn.
        let mut position = self.first();
        self.so_far.moves.iter().for_each(|mv| drop(position.play(mv)));
        let is_ours = |&seat: &Seat| position.side(seat) == position.side(self.learner);
        let seat = position.to_move().filter(is_ours).unwrap_or(self.learner);
        Stance { pointed: points.join(" "), ..self.progress.stance(seat) }
    }

    fn play(&mut self, mv: Word) -> Option<Question> {
        self.so_far.moves.push(mv.to_string());
        (self.progress, self.replies) = (Progress::Judging, None);
        Some(Question::Check(self.so_far.clone()))
    }

    fn hear(&mut self, question: &Question, answer: &Answer) {
        let is_awaited = matches!(question, Question::Check(asked) if *asked == self.so_far);
        if !is_awaited || self.progress != Progress::Judging {
            return;
        }
        let Answer::Checked(answer) = answer else {
            self.so_far.moves.pop();
            self.progress = Progress::Trying;
            return;
        };
        self.so_far.moves.extend_from_slice(&answer.replies);
        self.replies = Some(answer.replies.clone());
        self.progress = match answer.verdict {
            Verdict::Right => Progress::Trying,
            Verdict::Solved => Progress::Done,
            Verdict::Wrong => Progress::Missed,
        };
    }

    fn hint(&self) -> Hint {
        Hint::Ask(Question::Hint(self.so_far.clone()))
    }

    fn outcome(&self) -> Option<String> {
        let replies = self.replies.as_ref()?.join(" ");
        Some(match self.progress {
            Progress::Done => "That works against any answer.".to_owned(),
            Progress::Missed if replies.is_empty() => "That does not do it in time.".to_owned(),
            Progress::Missed => format!("It fails to {replies}."),
            _ if replies.is_empty() => "Right. Go on.".to_owned(),
            _ => format!("Right. The answer is {replies}. Go on."),
        })
    }
}
