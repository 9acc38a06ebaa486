"""What the mailbox must never do: call unasked, show a game, or call where a ticket says."""

import base64
import json

from ..checks import check, until
from ..game import Game
from ..lab import Lab
from ..relays import RelayLab, is_in_ticket, using
from .mailbox import finish

LOOKUP_OR_RELAY = "meta l4proto { tcp, udp } th dport { 53, 443 } counter"
CONTENT_CHARACTERS = 4096


def mailbox_consent(lab: Lab) -> None:
    """No packet leaves for a relay until the player has agreed."""
    world = RelayLab(lab)
    relay = world.relay("rust", "rust-nostr")
    ann_home = lab.home(symmetric=True)
    ann_home.owner.filter("forward", "counter")
    ann = world.daemon("ann", ann_home, {"mailbox.relays": [relay.url]})
    # Bob has the built-in list, and never agrees.
    bob = world.daemon("bob", world.strict_home(), {})
    cat = world.daemon("cat", world.strict_home(), {"mailbox.relays": []})
    for daemon in (bob, cat):
        daemon.stop()
        daemon.host.filter("output", LOOKUP_OR_RELAY)
        daemon.start()

    for daemon in (ann, bob):
        check("mailbox" in str(Game(daemon).offer["warnings"]), "new names the setting")
        daemon.attempt("doctor")
        check(daemon("mailbox", "status")["enabled"] is None, "the question is still open")
    check(ann_home.owner.counted("forward") == 0, "nothing has left ann's home")

    ann("mailbox", "on")
    game = Game(ann)
    check(ann_home.owner.counted("forward") > 0, "the count sees ann's packets now")
    for daemon in (bob, cat):
        check("mailbox" in daemon.refusal("join", game.ticket)["message"], "join names the setting")
    check(cat.host.counted("output") == 0, "cat has looked up and called nothing")
    bob("mailbox", "off")
    Game(bob)
    bob.attempt("doctor")

    cat("mailbox", "on")
    game.join(cat)
    finish(game)
    check(cat.host.counted("output") > 0, "the count sees cat's packets now")
    check(bob.host.counted("output") == 0, "bob has looked up and called nothing")


def mailbox_secrecy(lab: Lab) -> None:
    """What relays store holds no key, name, game id or move."""
    world = RelayLab(lab)
    relays = world.both_relays()
    ann, bob = world.player("annabelle", *relays), world.player("bobbington")
    chat, label = "a remark between friends", "the label of this game"
    game = Game(ann, "--label", label)
    game.join(bob)
    game.play(4)
    ann("chat", game.id, chat)
    finish(game)
    events = [event for relay in relays for event in relay.stored()]
    check(len(events) > game.ply, "the game went through the relays")

    # A move is too short to search for, but each comes with a signature that the record holds.
    record = ann.home.with_suffix(".benben").read_text()
    numbers = [entry["signature"] for entry in json.loads(record)["entries"]]
    check(len(numbers) > game.ply, "the record gives every move's signature")
    numbers += [game.id, ann.status["key"], bob.status["key"]]
    texts = [*numbers, ann.name, bob.name, ann.status["peer_id"], chat, label, "eye-of-ra"]
    secrets = [*(text.encode() for text in texts), *map(bytes.fromhex, numbers)]

    for event in events:
        shown = json.dumps(event).encode() + base64.b64decode(event["content"], validate=True)
        check(not any(secret in shown for secret in secrets), f"it shows nothing: {event}")
        check([tag[0] for tag in event["tags"]] == ["expiration"], "its only tag is the expiry")
        check(len(event["content"]) <= CONTENT_CHARACTERS, "it is small enough for any relay")
    sizes = {len(event["content"]) for event in events}
    check(len(sizes) <= 4, f"letters are padded to a few sizes: {sizes}")


def mailbox_private(lab: Lab) -> None:
    """A ticket cannot make a daemon call a private address: by number, by name or by redirect."""
    world, home = RelayLab(lab), lab.home()
    inside = world.relay("inside", "rust-nostr", network=home)
    detour, honest = world.relay("detour", "rust-nostr"), world.relay("honest", "rust-nostr")
    by_number = f"wss://{inside.host.address}"
    urls = [by_number, inside.url, detour.url, honest.url]
    ann = world.daemon("ann", home, using() | {"mailbox.relays": urls})
    bob = world.daemon("bob", home, using())
    ann.host.filter("input", f"ip saddr {bob.host.address} drop")
    inside.host.filter("input", f"ip saddr {bob.host.address} tcp dport 443 counter")

    game = Game(ann)
    detour.start("rust-nostr", "redirect", target=inside.url)
    game.join(bob)
    check(all(is_in_ticket(url, game.ticket) for url in urls), "the ticket names them all")

    def refused() -> list[str]:
        return [it["url"] for it in bob("mailbox", "status")["relays"] if it["trouble"]]

    until("bob has refused three of them", lambda: len(refused()) == 3)
    check(honest.url not in refused(), "the public relay is not one of those")
    finish(game)
    check(inside.host.counted("input") == 0, "bob sent nothing to the private address")

    bob.stop()
    bob.configure(using(inside))
    bob.start()
    check(any(it["ok"] for it in bob.findings("relay")), "his own config may name it")
    check(inside.host.counted("input") > 0, "the count sees those packets")
