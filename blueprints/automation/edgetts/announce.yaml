blueprint:
  name: "Edge TTS: announce"
  description: Says a message when something happens.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    when:
      name: When
      selector:
        trigger:
    message:
      name: Message
      selector:
        text:
          multiline: true
    where:
      name: Where
      description: A board's site, a group, or "all" for the house.
      default: all
      selector:
        text:
    priority:
      name: Priority
      default: normal
      selector:
        select:
          options: [low, normal, high]
    chime:
      name: Chime
      description: Empty leaves it to the board's config.
      default: ""
      selector:
        select:
          options: [ding, doorbell, success, warning]
          custom_value: true
    minutes:
      name: Stale after
      description: It is dropped if the board cannot start it within this time.
      default: 120
      selector:
        number: {min: 1, max: 1440, unit_of_measurement: min, mode: box}
    interrupt:
      name: Interrupt
      description: Goes before what is playing, if that has a lower priority.
      default: false
      selector:
        boolean:

mode: queued
triggers: !input when
variables:
  message: !input message
  where: !input where
  priority: !input priority
  chime: !input chime
  minutes: !input minutes
  interrupt: !input interrupt
actions:
  - action: mqtt.publish
    data:
      topic: "edgetts/{{ where }}/say"
      qos: 1
      payload: >-
        {{ {"text": message | string, "priority": priority, "chime": chime, "interrupt": interrupt,
            "expires_at": (now() + timedelta(minutes=minutes)).isoformat()} | to_json }}
