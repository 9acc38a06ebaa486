//! What `benben web` asks for, what is remembered of it, and links.

use std::fs;
use std::net::TcpListener;

use benben_api::call;
use benben_tests::Player;
use serde_json::{Value, json};

use super::{Address, Host, INDEX, SETTINGS, player_with_page};
use crate::{is_playing, offer, text};

const SAMPLE: &str = include_str!("../../../samples/web.json");

#[test]
fn nothing_is_served_until_it_is_asked_for() {
    let ada = player_with_page("Ada", "");
    assert_eq!(ada.call(call::Web::default()), Default::default());
    let view = ada.json(&["web", "--no-open"]);
    assert!(text(&view["url"]).starts_with("http://127.0.0.1:"), "{view}");
    assert_eq!(view["lan_url"], Value::Null);
    let told = ada.text(&["web", "--lan", "--no-open"]);
    assert!(told.contains(&Address::of_guests(&ada).origin()) && told.contains('█'), "{told}");
}

#[test]
fn a_restart_serves_the_same_until_it_is_stopped() {
    let Host { player: ada, own, guests, secret } = Host::new();
    let before = ada.call(call::Web::default());
    ada.kill();
    assert_eq!(ada.call(call::Web::default()), before);
    assert_eq!([own.get("/").status, guests.get("/").status], [200; 2]);

    assert_eq!(ada.json(&["web", "--stop"])["url"], Value::Null);
    assert!(own.is_closed() && guests.is_closed());
    ada.stop();
    assert_eq!(ada.call(call::Web::default()), Default::default());
    assert_ne!(Host::of(ada).secret, secret);
}

#[test]
fn the_first_version_of_what_is_remembered_is_read() {
    let ada = player_with_page("Ada", "");
    // Another program may have the sample's ports, so they are swapped for free ones.
    let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [own, guests] = free.map(|socket| socket.local_addr().unwrap().port().to_string());
    let moved =
        SAMPLE.replace(":47491", &format!(":{own}")).replace(":47502", &format!(":{guests}"));
    fs::write(ada.home().dir().join("web.json"), moved).unwrap();
    let view = ada.call(call::Web::default());
    assert_eq!(view.url.unwrap(), format!("http://127.0.0.1:{own}/#secret={}", "07".repeat(32)));
    assert_eq!(view.lan_url.unwrap(), format!("http://127.0.0.1:{guests}/"));
}

#[test]
fn a_damaged_memory_serves_nothing_and_stops_no_daemon() {
    for bad in ["{", &SAMPLE.replace(":1,", ":2,"), &SAMPLE.replace(&"07".repeat(32), "")] {
        let ada = player_with_page("Ada", "");
        fs::write(ada.home().dir().join("web.json"), bad).unwrap();
        assert_eq!(ada.call(call::Web::default()), Default::default());
        assert!(ada.log().contains("web.json is ignored"), "{}", ada.log());
    }
}

#[test]
fn the_owners_page_moves_from_a_port_that_was_taken_and_takes_a_new_secret() {
    let before = Host::new();
    before.player.stop();
    let _squatter = TcpListener::bind(&before.own.0).unwrap();
    let after = Host::of(before.player);
    assert!(after.own != before.own && after.secret != before.secret);
}

#[test]
fn the_guests_port_is_not_changed_behind_their_backs() {
    let (ada, squatter) = (player_with_page("Ada", ""), TcpListener::bind("127.0.0.1:0").unwrap());
    let taken = squatter.local_addr().unwrap();
    ada.configure(&SETTINGS.replace("127.0.0.1:0", &taken.to_string()));
    let message = text(&ada.fails(&["web", "--lan", "--no-open"])["message"]);
    assert!(message.contains(&format!("{taken}: the port is in use; `listen`")), "{message}");
}

#[test]
fn without_a_page_the_way_to_one_is_named() {
    let ada = player_with_page("Ada", "");
    fs::remove_file(ada.file("page/index.html")).unwrap();
    assert!(text(&ada.fails(&["web", "--no-open"])["message"]).contains("no index.html"));

    // The program under test may have been built with the page.
    let export = Player::new("Bo").run(&["web", "--export", "site"]);
    let told = String::from_utf8(export.stderr).unwrap();
    assert_eq!(told.contains("--features web"), !export.status.success(), "{told}");
}

#[test]
fn an_export_is_a_page_that_names_no_daemon() {
    let ada = player_with_page("Ada", "mailbox.relays = ['wss://relay.example.org']");
    assert_eq!(ada.json(&["web", "--export", "a/b"])["files"], json!(["index.html", "site.json"]));
    assert_eq!(fs::read_to_string(ada.file("a/b/index.html")).unwrap(), INDEX);
    let site: Value =
        serde_json::from_slice(&fs::read(ada.file("a/b/site.json")).unwrap()).unwrap();
    let relays = ["wss://relay.example.org"];
    let expected =
        json!({"version": 1, "own": false, "peer_id": null, "hub": false, "relays": relays});
    assert_eq!((site, ada.pid()), (expected, None));
}

#[test]
fn a_link_opens_the_nearest_page_and_serves_as_a_ticket() {
    let (ada, bo) = (player_with_page("Ada", ""), Player::new("Bo"));
    let (id, _) = offer(&ada, &["new", "gnaqush"]);
    assert!(text(&ada.fails(&["ticket", "--link"])["message"]).contains("benben web --lan"));

    ada.configure(&format!("{SETTINGS}\nweb.page = 'https://example.org/go'"));
    ada.stop();
    let linked = ada.json(&["ticket", "--link", "--watch"]);
    let expected = format!("https://example.org/go/#/join/{}", text(&linked["watch_ticket"]));
    assert_eq!(linked["link"], expected);

    let host = Host::of(ada);
    let link = host.player.text(&["ticket", "--link"]);
    assert!(link.starts_with(&format!("{}/#/join/benben1", host.guests.origin())), "{link}");
    bo.json(&["join", &link]);
    bo.wait_for(&id, is_playing);
}

#[test]
fn a_hub_serves_by_its_config_and_its_players_links_lead_there() {
    let (hub, ada) =
        (player_with_page("hub", "web.url = 'https://hub.invalid/go'"), Player::new("Ada"));
    hub.start_hub();
    let site = Address::of_guests(&hub).ask("GET /site.json", &[("host", "any.invalid")]).body;
    assert_eq!(serde_json::from_slice::<Value>(&site).unwrap()["hub"], true);
    assert_eq!(hub.call(call::Web::default()).url, None);
    assert!(hub.start().addresses.iter().all(|address| !address.contains("hub.invalid")));

    ada.json(&["hub", "add", &hub.address()]);
    offer(&ada, &["new", "gnaqush"]);
    let link = text(&ada.json(&["ticket", "--link"])["link"]);
    assert!(link.starts_with("https://hub.invalid/go/#/join/benben1"), "{link}");
}
