"""Real browsers on the hosts of the NAT lab, and what people do with them."""
