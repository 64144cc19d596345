"""The ESPHome native API, by which Home Assistant sees the board as a media player."""
