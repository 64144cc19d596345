# It has no `image`, so the Supervisor builds the Dockerfile beside it.
name: edgetts
slug: edgetts
version: "0.1.0"
description: Offline Mandarin and English speech
stage: experimental
arch: [aarch64, amd64]
audio: true
discovery: [wyoming]
services: ["mqtt:want"]
timeout: 40  # it finishes its sentence before it stops
backup_exclude: [edgetts/models, edgetts/cache]
# Home Assistant reaches Wyoming on the Supervisor's own network, so no port of the host is opened.
ports:
  10200/tcp: null
  8880/tcp: null
options:
  download_voices: false
  voices: []
  speaker: false
  site: homeassistant
  groups: []
  lexicon: []
schema:
  download_voices: bool
  voices: [str]
  default_voice: str?
  speaker: bool
  site: str
  groups: [str]
  quiet_hours: str?
  lexicon: [str]
  http_token: password?
