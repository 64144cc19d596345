configuration:
  download_voices:
    name: 下载音色
    description: 允许启动时联网下载缺少的音色。首次启动必须开启。
  voices:
    name: 要下载的音色
    description: 例如 af_heart 或 zf_xiaoxiao。留空则下载适合本机的音色。
  default_voice:
    name: 默认音色
    description: 请求未指定音色时使用。
  speaker:
    name: 扬声器
    description: 从 Home Assistant 的 MQTT 服务器接收播报，并通过下方所选的音频输出播放。
  site:
    name: 站点
    description: 本扬声器在 MQTT 主题中的名称，即 edgetts/站点/say。改名后会成为新设备。
  groups:
    name: 分组
    description: 也接收发给这些名称的播报，例如 upstairs。
  quiet_hours:
    name: 安静时段
    description: 在此时段降低音量，例如 22:00-07:00。
  lexicon:
    name: 自定义读音
    description: 每项一条，例如“Aqara = ah kah rah”。
  http_token:
    name: HTTP 令牌
    description: 设置后开启网页和 HTTP 接口，客户端必须提供此令牌。
network:
  10200/tcp: 供其他机器使用的 Wyoming 端口。没有身份验证，Home Assistant 本身不需要它。
  8880/tcp: 网页和 HTTP 接口，需要设置 HTTP 令牌。
