//! An event, as its organiser and a player see it.

use benben_tests::Player;

use crate::pty::Tui;

#[test]
fn a_round_is_started_played_and_scored_on_the_screen() {
    let [ada, bo, cy] = ["Ada", "Bo", "Cy"].map(Player::new);
    let event = ada.json(&["event", "new", "gnaqush", "--name", "Club night"]);
    for player in [&bo, &cy] {
        player.json(&["join", event["ticket"].as_str().unwrap()]);
    }
    let (mut organiser, mut player) = (Tui::run(&ada, &[]), Tui::run(&bo, &[]));
    player.click("Club night").sees("You are signed up");
    organiser.click("Club night").sees("Standings").sees("Cy").press("s").sees("Round 1");
    player.sees("p play your game").press("p").sees("Gnaqush");

    cy.follow(None, |_| (cy.json(&["challenges"]).get(0).is_some()).then_some(()));
    let game = cy.json(&["accept"]);
    cy.wait_for(game["id"].as_str().unwrap(), |game| game.position.to_move.is_some());
    cy.json(&["resign", "--yes"]);
    player.sees("Bo won").press("E").sees("Standings");
    for tui in [&mut organiser, &mut player] {
        tui.sees(" 1 Bo ").sees(" 2 Cy ");
    }
}
