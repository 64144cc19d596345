"""What the Wyoming and HTTP front ends share: connections, admission, the list of voices, and counts."""
