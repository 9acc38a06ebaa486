"""Every scenario. Each finishes a game. The slowest come first, so that they start first."""

from ..lab import Scenario
from . import bad_relays, hubs, local, mailbox, nats, privacy, returning

PLAYS = (
    returning.restarts,
    returning.frozen,
    returning.split,
    returning.new_address,
    local.isolation,
    nats.symmetric,
    nats.relay_bytes,
    hubs.never_together,
    hubs.private_addresses,
    hubs.two_hubs,
    hubs.late_hub,
    hubs.dht,
    nats.hole_punch,
    nats.udp_only,
    nats.dial_out_only,
    nats.forwarded_port,
    nats.upnp,
    nats.ipv6,
    local.lan,
    local.knock,
    local.no_multicast,
    bad_relays.relay_rate,
    mailbox.mailbox_apart,
    mailbox.mailbox_five,
    mailbox.mailbox_clocks,
    mailbox.mailbox_live,
    bad_relays.relay_drops,
    bad_relays.relay_crowded,
    bad_relays.relay_junk,
    bad_relays.relay_auth,
    privacy.mailbox_consent,
    privacy.mailbox_secrecy,
    privacy.mailbox_private,
)
SCENARIOS = {scenario.name: scenario for scenario in map(Scenario.of, PLAYS)}
