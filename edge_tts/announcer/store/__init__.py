"""What the announcer keeps on disk: requests, controls and events that have not left."""
