blueprint:
  name: "Edge TTS: quiet"
  description: Makes a room, a group or the house quiet while a switch or a schedule is on.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    switch:
      name: Quiet while this is on
      selector:
        entity:
          filter:
            domain: [input_boolean, schedule, binary_sensor, switch]
    where:
      name: Where
      description: A board's site, a group, or "all" for the house.
      default: all
      selector:
        text:
    otherwise:
      name: While it is off
      default: auto
      selector:
        select:
          options:
            - {value: auto, label: Follow each board's quiet hours}
            - {value: "off", label: Never quiet}

mode: queued
triggers:
  - trigger: state
    entity_id: !input switch
    to: ["on", "off"]
variables:
  switch: !input switch
  where: !input where
  otherwise: !input otherwise
actions:
  - action: mqtt.publish
    data:
      topic: "edgetts/{{ where }}/quiet/set"
      qos: 1
      payload: "{{ 'on' if is_state(switch, 'on') else otherwise }}"
