// The page's words in both languages. {name} is filled in.

const STRINGS = {
  otherLanguage: ["中文", "English"],
  sample: ["It's 21.5°C in the kitchen. The washer finishes at 6:40 pm.", "厨房现在21.5°C，洗衣机将在18:40洗完。"],
  token: ["Access token", "访问令牌"],
  connect: ["Connect", "连接"],
  tokenHint: ["It is http.token in the board's config.", "即设备配置文件中的 http.token。"],
  tokenWrong: ["That token is wrong.", "令牌不正确。"],
  text: ["Text", "文本"],
  voice: ["Voice", "音色"],
  automatic: ["Automatic, by language", "自动（按语言选择）"],
  speakerOfVoice: ["Speaker of this voice", "说话人"],
  blend: ["Blend with", "混合另一音色"],
  noBlend: ["Nothing", "不混合"],
  share: ["Mix", "比例"],
  speed: ["Speed", "语速"],
  play: ["Play here", "在此播放"],
  say: ["Say on speaker", "用音箱播报"],
  download: ["Download", "下载"],
  explain: ["Show reading", "查看读法"],
  stop: ["Stop", "停止"],
  working: ["Working…", "正在处理…"],
  playing: ["Playing; first sound after {ms} ms.", "正在播放，首音延迟 {ms} 毫秒。"],
  played: ["{seconds} s of speech; first sound after {ms} ms.", "语音共 {seconds} 秒，首音延迟 {ms} 毫秒。"],
  fellBack: ["The upstream server failed; a local voice spoke.", "上游服务器无响应，已改用本机音色。"],
  skipped: ["Left out: {text}", "未能读出：{text}"],
  queued: ["Sent to the speaker.", "已发送到音箱。"],
  saved: ["Downloaded {seconds} s of speech.", "已下载 {seconds} 秒语音。"],
  stopped: ["Stopped.", "已停止。"],
  reading: ["How it is read", "读法"],
  written: ["Written", "原文"],
  spoken: ["Spoken", "读作"],
  phonemes: ["Phonemes", "音素"],
  unpronounced: ["Left out", "未读出"],
  board: ["This board", "本设备"],
  hardware: ["Hardware", "硬件"],
  cores: ["Cores: {cores}", "{cores} 核"],
  profile: ["Profile", "运行配置"],
  threads: ["threads: {threads}", "{threads} 线程"],
  queue: ["Speaker", "音箱"],
  idle: ["Idle", "空闲"],
  talking: ["Talking; {waiting} in the queue", "正在播报，{waiting} 条排队中"],
  requests: ["Requests", "请求"],
  inProgress: ["{count} in progress", "{count} 个进行中"],
  latency: ["Latency", "延迟"],
  firstSound: ["{ms} ms to first sound", "首音 {ms} 毫秒"],
  pace: ["Synthesis", "合成速度"],
  timesRealTime: ["{times}× real time", "实时的 {times} 倍"],
  cache: ["Cache", "缓存"],
  hits: ["{hits} of {total} sentences came from it", "{total} 句中命中 {hits} 句"],
  temperature: ["Temperature", "温度"],
  problem: ["Problem", "问题"],
  throttled: ["The board is slowing itself down. Cool it.", "设备正在降频，请加强散热。"],
  underVoltage: ["The power supply is too weak.", "电源电压不足。"],
};

// By reason. The service's own sentence is English; where none is given here, that one is shown.
const FAULTS = {
  unreachable: ["The board does not answer. Check that the service runs.", "无法连接设备，请确认服务正在运行。"],
  empty_text: ["Type something to say.", "请输入要朗读的文本。"],
  nothing_to_say: [null, "文本中没有可以朗读的内容。"],
  too_long: [null, "文本太长，请分段发送。"],
  overloaded: [null, "设备正忙，请稍后再试。"],
  queue_full: [null, "播报队列已满，请稍后再试。"],
  muted: [null, "音箱已静音，请先取消静音。"],
  quiet_hours: [null, "现在是免打扰时段。"],
  unauthorized: ["Enter the access token.", "请输入访问令牌。"],
  no_voice: [null, "没有能朗读这种语言的音色。{message}"],
  other: ["{message}", "出错了：{message}"],
};

let chinese = (localStorage.getItem("language") ?? navigator.language).startsWith("zh");

export const language = () => (chinese ? "zh-CN" : "en");

export function switchLanguage() {
  chinese = !chinese;
  localStorage.setItem("language", language());
}

const filled = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export const t = (key, values = {}) => filled(STRINGS[key][+chinese], values);

export function explainFault({ reason, message }) {
  return filled(FAULTS[reason]?.[+chinese] ?? FAULTS.other[+chinese], { message });
}
