"""The NAT lab: made-up networks, real daemons, and the scenarios that they play."""
