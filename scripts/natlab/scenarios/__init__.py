"""Every scenario. Each finishes a game. The slowest come first, so that they start first."""

from ..lab import Scenario
from . import bad_links, hubs, local, names, nats, returning, routers

PLAYS = (
    bad_links.lossy_link,
    bad_links.slow_link,
    returning.restarts,
    routers.upnp_changes,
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
    routers.upnp,
    names.resolver,
    nats.ipv6,
    local.lan,
    local.ipv6_lan,
    local.interfaces,
    local.knock,
    local.no_multicast,
)
SCENARIOS = {scenario.name: scenario for scenario in map(Scenario.of, PLAYS)}
