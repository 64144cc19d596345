# One automation from each blueprint, with texts that a template or JSON could spoil.
- alias: Parcel
  use_blueprint:
    path: edgetts/announce.yaml
    input:
      when: [{trigger: state, entity_id: binary_sensor.parcel, to: "on"}]
      message: '{"priority": "alarm"} It''s a "parcel" \ 包裹到了。'
      where: hall
- alias: Price
  use_blueprint:
    path: edgetts/announce.yaml
    input:
      when: [{trigger: state, entity_id: binary_sensor.price, to: "on"}]
      message: "1.50"
      priority: high
      chime: doorbell
      interrupt: true
- alias: Cellar
  use_blueprint:
    path: edgetts/sensor_threshold.yaml
    input: {sensor: sensor.cellar, direction: below, limit: 3, message: 'The "cellar" is at'}
- alias: Leak
  use_blueprint:
    path: edgetts/repeating_alarm.yaml
    input: {sensor: binary_sensor.leak, message: 'Water "leak"!', seconds: 0.5}
- alias: Duck the radio
  use_blueprint:
    path: edgetts/ducking.yaml
    input: {speaking: binary_sensor.edge_tts_hall_speaking, player: media_player.radio, share: 50}
- alias: Nap
  use_blueprint:
    path: edgetts/quiet.yaml
    input: {switch: input_boolean.nap, where: downstairs}
