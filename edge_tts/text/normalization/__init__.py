"""What the languages share to put numbers, units, addresses and symbols into words."""
