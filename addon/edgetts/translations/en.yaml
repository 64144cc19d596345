configuration:
  download_voices:
    name: Download voices
    description: Lets it fetch missing voices from the internet when it starts. The first start needs this.
  voices:
    name: Voices to download
    description: Names such as af_heart or zf_xiaoxiao. With none, it takes those that suit this machine.
  default_voice:
    name: Default voice
    description: The voice of requests that name none.
  speaker:
    name: Speaker
    description: Speaks announcements from Home Assistant's MQTT broker on the audio output chosen below.
  site:
    name: Site
    description: This speaker's name in MQTT topics, as in edgetts/SITE/say. A new name makes a new device.
  groups:
    name: Groups
    description: Other names under which it takes announcements, such as upstairs.
  quiet_hours:
    name: Quiet hours
    description: When the speaker talks softly, such as 22:00-07:00.
  lexicon:
    name: Pronunciations
    description: One to an entry, such as "Aqara = ah kah rah".
  http_token:
    name: HTTP token
    description: A secret that turns on the web page and the HTTP API. Clients must send it.
network:
  10200/tcp: Wyoming, for other machines. It has no authentication, and Home Assistant does not need it.
  8880/tcp: The web page and the HTTP API. It needs the HTTP token.
