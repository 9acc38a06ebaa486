//! Every screen, at any size and in any look.

use benben_api::GameView;
use benben_client::practice::{Grade, Set};
use benben_client::screens::Route;
use insta::assert_snapshot;
use ratatui::crossterm::event::{MouseButton, MouseEventKind};
use ratatui::style::Color;

use super::home::busy_home;
use super::rig::{CLIMB, COLOUR, PILE, Rig, WIN, game, said};
use crate::Look;

fn at(view: &GameView, look: Look) -> Rig {
    let mut rig = Rig::with(Route::Game(view.id), look);
    rig.update(view);
    rig
}

fn wide_names() -> GameView {
    let mut view = game("eye-of-ra 5 clock=3d/move", 0, "K4 D10 K16 Q10");
    for (seated, name) in
        view.players.iter_mut().zip(["本因坊秀策", "이세돌", &"碁".repeat(32), "Zoe\u{308} 🦉"])
    {
        seated.name = name.parse().ok();
    }
    view
}

fn every_screen(look: Look) -> Vec<Rig> {
    let games = [wide_names(), game("gnaqush 2 suction=on", 0, PILE), game("eye-of-ra 2", 0, WIN)];
    let mut rigs: Vec<_> = games.iter().map(|view| at(view, look)).collect();
    rigs[0].act(said(&games[0], 1, "team", &"長い話 ".repeat(100)));
    let mut routes = vec![Route::Home, Route::NewGame, Route::Courses];
    for set in [Set::Lessons, Set::Puzzles(Grade::Hard)] {
        routes.extend(benben_rules::games().map(|about| Route::Learn(about, set)));
    }
    routes.push(Route::Review(Box::new(games[1].clone())));
    for route in routes {
        let mut rig = Rig::with(route, look);
        busy_home().into_iter().for_each(|update| _ = rig.act(update));
        rigs.push(rig);
    }
    rigs
}

#[test]
fn wide_names_keep_the_columns_straight() {
    assert_snapshot!(at(&wide_names(), COLOUR).screen());
}

#[test]
fn larger_terminals_get_roomier_boards() {
    assert_snapshot!(
        "eye_of_ra",
        at(&game("eye-of-ra 2", 0, CLIMB), COLOUR).resize(120, 40).screen()
    );
    assert_snapshot!("gnaqush", at(&game("gnaqush 2", 0, PILE), COLOUR).resize(100, 32).screen());
}

#[test]
fn ascii_mode_sends_only_ascii_and_has_a_stand_in_for_every_symbol() {
    let ascii = Look { ascii: true, ..COLOUR };
    assert_snapshot!(at(&game("gnaqush 2", 0, PILE), ascii).screen());
    for (index, (mut rig, mut full)) in
        every_screen(ascii).into_iter().zip(every_screen(COLOUR)).enumerate()
    {
        for (keys, width, height) in [("", 80, 24), ("", 120, 40), ("?", 80, 24), ("␛r", 80, 60)]
        {
            let [plain, rich] =
                [&mut rig, &mut full].map(|rig| rig.press(keys).resize(width, height).screen());
            assert!(plain.is_ascii(), "{plain}");
            // Only names that are not ASCII turn into question marks.
            assert!(
                index == 0 || plain.matches('?').count() == rich.matches('?').count(),
                "{plain}"
            );
        }
    }
}

#[test]
fn with_no_colour_nothing_is_coloured_and_stones_are_letters() {
    let look = Look { colour: false, ..COLOUR };
    assert_snapshot!(at(&game("eye-of-ra 2", 0, CLIMB), look).screen());
    for mut rig in every_screen(look) {
        assert!(
            rig.buffer()
                .content
                .iter()
                .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
        );
    }
}

#[test]
fn a_painted_ground_never_takes_the_terminals_own_ink() {
    for mut rig in every_screen(COLOUR) {
        let is_unreadable =
            |cell: &ratatui::buffer::Cell| cell.bg != Color::Reset && cell.fg == Color::Reset;
        assert!(!rig.buffer().content.iter().any(is_unreadable), "{}", rig.screen());
    }
}

#[test]
fn a_window_that_is_too_small_says_so_and_the_game_comes_back() {
    let mut rig = at(&game("eye-of-ra 2", 0, CLIMB), COLOUR);
    let before = rig.screen();
    rig.resize(60, 10).sees("needs a window of 72x22");
    assert_eq!(rig.resize(80, 24).screen(), before);
}

#[test]
fn the_environment_chooses_the_look() {
    let look = |set: &[(&str, &str)]| {
        let look =
            Look::from_variables(|name| Some(set.iter().find(|(key, _)| *key == name)?.1.into()));
        (look.ascii, look.colour)
    };
    assert_eq!(look(&[]), (false, true));
    assert_eq!(look(&[("LANG", "en_GB.utf8"), ("NO_COLOR", "1")]), (false, false));
    assert_eq!(look(&[("LANG", "en_GB.UTF-8"), ("LC_ALL", "C")]), (true, true));
    assert_eq!(look(&[("BENBEN_ASCII", "1")]), (true, true));
}

#[test]
fn no_keys_clicks_or_sizes_break_a_screen() {
    let keys: Vec<_> = "←→↑↓←→↑↓\n\n\t␛␛?:.abcCeimnprStuvyRK4碁".chars().collect();
    let sizes =
        [(0, 0), (1, 1), (71, 30), (72, 22), (73, 23), (80, 24), (97, 22), (117, 40), (160, 60)];
    let mut state = 1_u64;
    let mut below = |bound: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    for mut rig in every_screen(COLOUR) {
        for _ in 0..60 {
            let (width, height) = sizes[below(sizes.len())];
            rig.resize(width, height).press(&keys[below(keys.len())].to_string());
            let screen = rig.screen();
            assert!(screen.lines().all(|line| crate::text::width(line) <= width), "{screen}");
            if below(3) == 0 {
                let place = (below(100) as u16, 1 + below(20) as u16);
                rig.mouse(MouseEventKind::Down(MouseButton::Left), place);
            }
        }
    }
}
