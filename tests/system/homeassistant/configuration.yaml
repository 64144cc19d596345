# checks.py fills in the port and the folder. The entities stand in for those that the automations name.
homeassistant:
  name: Test house
  time_zone: UTC
  unit_system: metric
  country: GB
  media_dirs: {local: @MEDIA@}
  internal_url: http://127.0.0.1:@HA_PORT@
http:
  server_host: 127.0.0.1
  server_port: @HA_PORT@
api:
config:
media_source:
logger:
  default: warning
automation: !include automations.yaml
input_number:
  music_volume: {min: 0, max: 1, step: 0.001, initial: 0.6}
  radio_volume: {min: 0, max: 1, step: 0.001, initial: 0.8}
input_select:
  music_state: {options: [playing, idle], initial: playing}
input_text:
  last_media: {max: 255}
media_player:
  - platform: universal
    name: Living room
    attributes:
      state: input_select.music_state
      volume_level: input_number.music_volume
    commands:
      volume_set:
        action: input_number.set_value
        target: {entity_id: input_number.music_volume}
        data: {value: "{{ volume_level }}"}
      play_media:
        action: input_text.set_value
        target: {entity_id: input_text.last_media}
        data: {value: "{{ media_content_id[:255] }}"}
  - platform: universal
    name: Radio
    attributes:
      state: input_select.music_state
      volume_level: input_number.radio_volume
    commands:
      volume_set:
        action: input_number.set_value
        target: {entity_id: input_number.radio_volume}
        data: {value: "{{ volume_level }}"}
slow_llm:
