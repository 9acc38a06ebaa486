//! The key and the words for each thing that a player can do.

use benben_client::{Action, Controls, Verb};

use crate::keys::{Binding, bind, enter};

/// The keys for those of `verbs` that can be done, in that order.
pub(crate) fn keys(controls: &Controls, verbs: &[Verb]) -> Vec<Binding> {
    controls.among(verbs).map(key).collect()
}

pub(crate) fn key((verb, action): (Verb, Action)) -> Binding {
    let (key, label) = match verb {
        Verb::Open => return enter("open", action),
        Verb::Join => return enter("join", action),
        Verb::Knock => return enter("knock", action),
        Verb::Answer => return enter("answer", action),
        Verb::TryAgain => return enter("try again", action),
        Verb::NextLesson => return enter("next lesson", action),
        Verb::PlayComputer => return enter("play the computer", action),
        Verb::NextPuzzle => return enter("next puzzle", action),
        Verb::PlayBoard => ('p', "play your game"),
        Verb::StartRound => ('s', "start a round"),
        Verb::Forfeit => ('F', "record a forfeit"),
        Verb::Withdraw => ('W', "withdraw"),
        Verb::EndTournament => ('E', "end the event"),
        Verb::OpenTournament => ('E', "the event"),
        Verb::FindBetter => ('e', "find a better move"),
        Verb::NextMistake => ('e', "next mistake"),
        Verb::Comment => ('c', "comment"),
        Verb::RemoveComment => ('C', "remove the comment"),
        Verb::SaveVariation => ('s', "save the variation"),
        Verb::RemoveVariation => ('S', "remove the variation"),
        Verb::PlayVariation => ('w', "walk a saved variation"),
        Verb::NextNote => ('n', "next note"),
        Verb::Watch => ('w', "watch"),
        Verb::Archive => ('x', "put away"),
        Verb::Unarchive => ('x', "bring back"),
        Verb::Admit => ('a', "admit"),
        Verb::ShareTicket => ('t', "copy ticket"),
        Verb::UseRelays => ('m', "use relays"),
        Verb::Start => ('s', "start"),
        Verb::AddBot => ('b', "add a bot"),
        Verb::AddGuest => ('k', "add someone at this keyboard"),
        Verb::Cancel => ('x', "cancel"),
        Verb::Leave => ('x', "leave"),
        Verb::Agree => ('y', "agree"),
        Verb::Decline => ('n', "decline"),
        Verb::OpenSuccessor => ('N', "the new game"),
        Verb::Hint => ('i', "hint"),
        Verb::TakeBack => ('u', "take back"),
        Verb::Resign => ('R', "resign"),
        Verb::OfferDraw => ('D', "offer a draw"),
        Verb::Pause => ('P', "ask to pause the clock"),
        Verb::Trust => ('T', "trust this copy"),
        Verb::CallLate => ('L', "call them late"),
        Verb::Resume => ('S', "resume without someone"),
        Verb::ShareWatchTicket => ('w', "copy a ticket for watchers"),
        Verb::Rematch => ('a', "play again"),
        Verb::Review => ('v', "review"),
        Verb::Befriend => ('F', "add a friend"),
        Verb::Lead => ('L', "lead the review"),
        Verb::StopLeading => ('L', "stop leading"),
        Verb::Follow => ('f', "follow"),
        Verb::StepAway => ('f', "step away"),
        Verb::NextWaiting => ('g', "next game that waits on you"),
    };
    bind(key, label, action)
}
