blueprint:
  name: "Edge TTS: sensor threshold"
  description: Says a message and a sensor's value when that crosses a limit.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    sensor:
      name: Sensor
      selector:
        entity:
          filter:
            domain: [sensor, number, input_number]
    direction:
      name: When it goes
      default: above
      selector:
        select:
          options: [above, below]
    limit:
      name: Limit
      selector:
        number: {mode: box, step: any}
    message:
      name: Message
      description: The value and its unit follow it, as in "The freezer is at" -8 °C.
      selector:
        text:
    where:
      name: Where
      description: A board's site, a group, or "all" for the house.
      default: all
      selector:
        text:
    priority:
      name: Priority
      default: high
      selector:
        select:
          options: [low, normal, high]
    chime:
      name: Chime
      description: Empty leaves it to the board's config.
      default: warning
      selector:
        select:
          options: [ding, doorbell, success, warning]
          custom_value: true
    minutes:
      name: Stale after
      description: It is dropped if the board cannot start it within this time.
      default: 30
      selector:
        number: {min: 1, max: 1440, unit_of_measurement: min, mode: box}

mode: queued
triggers:
  - trigger: numeric_state
    id: above
    entity_id: !input sensor
    above: !input limit
  - trigger: numeric_state
    id: below
    entity_id: !input sensor
    below: !input limit
conditions:
  - condition: trigger
    id: !input direction
variables:
  message: !input message
  where: !input where
  priority: !input priority
  chime: !input chime
  minutes: !input minutes
actions:
  - action: mqtt.publish
    data:
      topic: "edgetts/{{ where }}/say"
      qos: 1
      # A newer value takes the place of one that still waits.
      payload: >-
        {{ {"id": this.entity_id, "replace": true, "priority": priority, "chime": chime,
            "text": message ~ " " ~ states(trigger.entity_id, rounded=true, with_unit=true),
            "expires_at": (now() + timedelta(minutes=minutes)).isoformat()} | to_json }}
