"""Every scenario. The slowest come first, so that they start first."""

from . import engines, guests, own, records, returning, safety, screens, servers, storage

PLAYS = (
    screens.phone_screens,
    screens.desktop_screens,
    returning.coming_back,
    guests.five_players,
    engines.firefox,
    engines.webkit,
    servers.static_host,
    servers.hub,
    guests.guests_offer,
    guests.guest_and_bot,
    returning.two_tabs,
    storage.storage_refused,
    storage.storage_full,
    storage.backups,
    own.mouse_and_keys,
    own.hosting,
    own.agreements,
    own.resuming,
    own.lesson,
    records.dropped_records,
    safety.calls_guarded,
    safety.text_stays_text,
    safety.only_when_asked,
    servers.first_load,
)
