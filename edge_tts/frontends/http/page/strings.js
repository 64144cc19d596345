// The page's words in both languages. {name} is filled in.

import { recall, remember } from "./storage.js";

const STRINGS = {
  otherLanguage: ["中文", "English"],
  sample: ["For example: The washer finishes at 6:40 pm.", "例如：洗衣机将在18:40洗完。"],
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
  stopHere: ["Stop here", "停止试听"],
  stopThis: ["Stop: {text}", "停止：{text}"],
  working: ["Working…", "正在处理…"],
  playing: ["Playing; first sound after {ms} ms.", "正在播放，首音延迟 {ms} 毫秒。"],
  played: ["{seconds} s of speech; first sound after {ms} ms.", "语音共 {seconds} 秒，首音延迟 {ms} 毫秒。"],
  fellBack: ["The upstream server failed; a local voice spoke.", "上游服务器无响应，已改用本机音色。"],
  skipped: ["Left out: {text}", "未能读出：{text}"],
  saved: ["Downloaded {seconds} s of speech.", "已下载 {seconds} 秒语音。"],
  stoppedHere: ["Stopped here.", "已停止试听。"],
  answersAgain: ["The board answers again. Try once more.", "设备已恢复连接，请重试。"],
  details: ["Details", "详情（英文）"],

  // How an announcement stands.
  sending: ["Sending…", "正在发送…"],
  unconfirmed: ["Not confirmed", "未获确认"],
  queued: ["Waiting", "排队中"],
  preparing: ["About to speak…", "即将播报…"],
  started: ["Speaking", "正在播报"],
  stopping: ["Stopping…", "正在停止…"],
  finished: ["Spoken", "已播报"],
  stopped: ["Stopped", "已停止"],
  expired: ["Expired", "已过期"],
  failed: ["Failed", "播报失败"],
  rejected: ["Refused", "未被接受"],
  unknown: ["Not known", "状态未知"],
  onSpeaker: ["Your announcement: {state}", "本条播报：{state}"],
  sendAgain: [
    "It may not have arrived. Tap Say on speaker again; it will not be said twice.",
    "设备可能没有收到。请再点一次“用音箱播报”，不会重复播报。",
  ],
  stopFailed: ["Stop did not get through. Trying again…", "停止指令未送达，正在重试…"],
  heard: ["{heard} of {total} characters were spoken.", "共 {total} 个字符，已读出 {heard} 个。"],
  foreign: ["From elsewhere: {id}", "来自别处：{id}"],
  alarm: ["alarm", "警报"],
  high: ["high priority", "高优先级"],
  low: ["low priority", "低优先级"],
  more: ["{count} more are waiting.", "另有 {count} 条排队中。"],

  reading: ["How it is read", "读法"],
  written: ["Written", "原文"],
  spoken: ["Spoken", "读作"],
  phonemes: ["Phonemes", "音素"],
  unpronounced: ["Left out", "未读出"],
  board: ["This board", "本设备"],
  hardware: ["Hardware", "硬件"],
  cores: ["Cores: {cores}", "{cores} 核"],
  profile: ["Profile", "运行配置"],
  threads: ["threads: {threads}", "{threads}\u00a0线程"],
  queue: ["Speaker", "音箱"],
  idle: ["Idle", "空闲"],
  busy: ["Busy", "使用中"],
  stuck: ["Stuck", "已卡住"],
  requests: ["Requests", "请求"],
  inProgress: ["{count} in progress", "{count} 个进行中"],
  latency: ["Latency", "延迟"],
  firstSound: ["{ms} ms to first sound", "首音 {ms} 毫秒"],
  pace: ["Synthesis", "合成速度"],
  timesRealTime: ["{times}× real time", "实时的 {times} 倍"],
  cache: ["Cache", "缓存"],
  hits: ["{hits} of {total} sentences came from it", "{total} 句中命中 {hits} 句"],
  temperature: ["Temperature", "温度"],
  soundDevice: ["Sound", "声卡"],
};

let chinese = (recall("language") ?? navigator.language).startsWith("zh");

export const language = () => (chinese ? "zh-CN" : "en");

export function switchLanguage() {
  chinese = !chinese;
  remember("language", language());
}

const filled = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export const t = (key, values = {}) => filled(STRINGS[key][+chinese], values);
