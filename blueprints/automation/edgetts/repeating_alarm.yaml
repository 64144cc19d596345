blueprint:
  name: "Edge TTS: repeating alarm"
  description: Repeats an alarm from when a sensor turns on until it is off again.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    sensor:
      name: Sensor
      selector:
        entity:
          filter:
            domain: [binary_sensor, input_boolean]
    message:
      name: Message
      selector:
        text:
    where:
      name: Where
      description: A board's site, a group, or "all" for the house.
      default: all
      selector:
        text:
    seconds:
      name: Rest between two rounds
      default: 10
      selector:
        number: {min: 0, max: 3600, unit_of_measurement: s, mode: box}

mode: queued
max: 100
triggers:
  # A sensor that becomes unavailable has not cleared.
  - trigger: state
    entity_id: !input sensor
    to: ["on", "off"]
  - trigger: homeassistant
    event: start
variables:
  sensor: !input sensor
  message: !input message
  where: !input where
  seconds: !input seconds
  state: "{{ trigger.to_state.state if trigger.to_state is defined else states(sensor) }}"
actions:
  - choose:
      - conditions: "{{ state == 'off' }}"
        sequence:
          - action: mqtt.publish
            data:
              topic: "edgetts/{{ where }}/stop"
              qos: 1
              payload: '{{ {"id": sensor} | to_json }}'
      - conditions: "{{ state == 'on' }}"
        sequence:
          - action: mqtt.publish
            data:
              topic: "edgetts/{{ where }}/alarm"
              qos: 1
              payload: >-
                {{ {"id": sensor, "text": message | string, "replace": true,
                    "repeat": true, "repeat_every": seconds} | to_json }}
