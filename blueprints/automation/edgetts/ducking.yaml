blueprint:
  name: "Edge TTS: duck the music"
  description: Turns another player down while a board speaks.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    speaking:
      name: The board's Speaking sensor
      selector:
        entity:
          filter:
            integration: mqtt
            domain: binary_sensor
    player:
      name: Player to turn down
      description: Not the board itself, which pauses its own music.
      selector:
        entity:
          filter:
            domain: media_player
    share:
      name: Share of its volume that remains
      default: 30
      selector:
        number: {min: 0, max: 100, unit_of_measurement: "%"}

mode: single
max_exceeded: silent
triggers:
  - trigger: state
    entity_id: !input speaking
    to: "on"
variables:
  speaking: !input speaking
  player: !input player
  share: !input share
  before: "{{ state_attr(player, 'volume_level') }}"
conditions:
  - "{{ is_state(player, 'playing') and before is number }}"
actions:
  - action: media_player.volume_set
    target:
      entity_id: !input player
    data:
      volume_level: "{{ (before * share / 100) | round(3) }}"
  - wait_template: "{{ not is_state(speaking, 'on') }}"
    timeout: "00:10:00"
  - action: media_player.volume_set
    target:
      entity_id: !input player
    data:
      volume_level: "{{ before }}"
