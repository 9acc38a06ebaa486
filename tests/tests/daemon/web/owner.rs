//! `calls`, by which the owner's page and nothing else reaches the node.

use benben_api::call::{self, Call};
use benben_api::view::WebView;
use benben_api::{Code, Event, Failure};
use benben_model::page::{Absence, FromPage, Number, Place, Question, ToPage};
use benben_tests::{Player, start_game};
use serde_json::Value;

use super::{Host, Socket, read_until_closed};

struct Page(Socket);

impl Page {
    fn open(host: &Host, secret: &str) -> Self {
        let mut socket = host.own.upgrade("/calls", &[("origin", &host.own.origin())]).unwrap();
        socket.send(secret.into()).unwrap();
        Self(socket)
    }

    fn send(&mut self, message: &FromPage) {
        self.0.send(serde_json::to_string(message).unwrap().into()).unwrap();
    }

    fn ask(&mut self, number: u32, call: impl Into<Call>) {
        self.send(&FromPage::Ask(Number(number), Question::Call(Box::new(call.into()))));
    }

    fn next(&mut self) -> ToPage {
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    fn wait_for<T>(&mut self, pick: impl Fn(ToPage) -> Option<T>) -> T {
        std::iter::repeat_with(|| self.next()).find_map(pick).unwrap()
    }

    fn answer(&mut self) -> (u32, Result<Value, Failure>) {
        self.wait_for(|message| match message {
            ToPage::Answer(number, json) => {
                Some((number.0, Ok(serde_json::from_str(json.get()).unwrap())))
            }
            ToPage::Failure(number, failure) => Some((number.0, Err(failure))),
            _ => None,
        })
    }

    fn failure(&mut self) -> (u32, Code) {
        let (number, result) = self.answer();
        (number, result.unwrap_err().code)
    }

    fn place(&mut self) -> Place {
        self.wait_for(|message| if let ToPage::Here(place) = message { Some(place) } else { None })
    }

    #[track_caller]
    fn rest(self) -> String {
        String::from_utf8_lossy(&read_until_closed(self.0.get_ref())).into_owned()
    }
}

#[test]
fn the_page_is_told_every_game_and_can_move() {
    let (host, bo) = (Host::new(), Player::new("Bo"));
    let id = start_game(&[&host.player, &bo], &["gnaqush"]);
    let mut page = Page::open(&host, &host.secret);
    let guest_url = Some(format!("{}/", host.guests.origin()));
    assert!(
        matches!(page.next(), ToPage::Here(place) if place == Place { is_guest: false, guest_url })
    );
    let ToPage::Event(Event::Game(game)) = page.next() else { panic!("no game came") };
    page.wait_for(|message| matches!(message, ToPage::Event(Event::Ready)).then_some(()));

    page.ask(7, call::Move { text: game.position.legal[0].clone(), ..Default::default() });
    let (number, moved) = page.answer();
    assert_eq!((number, &moved.unwrap()["ply"]), (7, &1.into()));
    crate::move_once(&bo, &id);
    page.wait_for(|message| {
        matches!(message, ToPage::Event(Event::Game(game)) if game.position.ply == 2).then_some(())
    });
}

#[test]
fn no_other_origin_or_name_gets_as_far_as_the_secret() {
    let host = Host::new();
    for origin in ["https://other.invalid", "null", "http://127.0.0.1", &host.guests.origin()] {
        assert_eq!(host.own.upgrade("/calls", &[("origin", origin)]).err(), Some(403), "{origin}");
    }
    assert_eq!(host.own.upgrade("/calls", &[]).err(), Some(403));
    let rebound = [("origin", "http://other.invalid"), ("host", "other.invalid")];
    assert_eq!(host.own.upgrade("/calls", &rebound).err(), Some(421));
}

#[test]
fn each_listener_lacks_the_others_socket() {
    let host = Host::new();
    for (address, path) in [(&host.guests, "/calls"), (&host.own, "/p2p")] {
        assert_eq!(address.upgrade(path, &[("origin", &address.origin())]).err(), Some(404));
    }
}

#[test]
fn without_the_secret_nothing_is_done_or_told() {
    let host = Host::new();
    let rename = r#"{"ask":[1,{"call":{"call":"set_name","name":"Eve"}}]}"#;
    for guess in ["", &"0".repeat(64), &host.secret[..62], rename] {
        let mut page = Page::open(&host, guess);
        assert!(matches!(page.next(), ToPage::Away(Absence::Locked)));
        assert!(page.0.read().unwrap().is_close());
    }
    assert_eq!(Page::open(&host, &"0".repeat(2000)).rest(), "");
    let silent = host.own.upgrade("/calls", &[("origin", &host.own.origin())]).unwrap();
    assert_eq!(Page(silent).rest(), "");
    assert_eq!(host.player.start().name.as_str(), "Ada");
}

#[test]
fn the_page_turns_guests_off_and_on_and_hears_where_they_are() {
    let host = Host::new();
    let [mut page, mut other_tab] = [(); 2].map(|()| Page::open(&host, &host.secret));
    let before = other_tab.place().guest_url;
    for (guests, expected) in [(false, None), (true, before)] {
        page.ask(1, call::Web { guests: Some(guests), own: None });
        let view: WebView = serde_json::from_value(page.answer().1.unwrap()).unwrap();
        assert_eq!([view.guest_url, other_tab.place().guest_url], [expected.clone(), expected]);
    }
    host.player.json(&["web", "--stop"]);
    other_tab.rest();
}

#[test]
fn a_bad_question_fails_alone_and_anything_else_ends_the_connection() {
    let host = Host::new();
    let mut page = Page::open(&host, &host.secret);
    page.0.send(r#"{"ask":[1,{"call":{"call":"dance"}}]}"#.into()).unwrap();
    assert_eq!(page.failure(), (1, Code::BAD_REQUEST));
    page.ask(2, call::Events::default());
    assert_eq!(page.failure(), (2, Code::USAGE));
    page.send(&FromPage::Ask(Number(3), Question::Backup));
    assert_eq!(page.failure(), (3, Code::USAGE));
    page.ask(4, call::SetName { name: "a".repeat(100_000) });
    assert_eq!(page.failure(), (4, Code::LIMIT));
    page.0.send("{".into()).unwrap();
    page.rest();
}

#[test]
fn a_page_has_only_so_many_questions_open_and_can_withdraw_one() {
    let host = Host::new();
    // A guest is a neighbour, so the host hears of its private game. Nobody answers the knock.
    let guest = super::guests::Guest::new(1, &host.player, &host.guests);
    let id = guest.offer_private_game().to_string();
    host.player.follow(None, |_| host.player.call(call::Lobby {}).pop());

    let mut page = Page::open(&host, &host.secret);
    for number in 0..64 {
        page.ask(number, call::Enter { id: id.clone(), ..Default::default() });
    }
    page.ask(0, call::Status {});
    assert_eq!(page.failure(), (0, Code::BAD_REQUEST));
    page.ask(64, call::Status {});
    assert_eq!(page.failure(), (64, Code::LIMIT));
    page.send(&FromPage::Withdraw(Number(0)));
    page.ask(0, call::Status {});
    assert_eq!(page.answer().1.unwrap()["name"], "Ada");
}
