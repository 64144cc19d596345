// What went wrong and what to do about it, by the code in `reason`.

import { element } from "./dom.js";
import { language, t } from "./strings.js";

// Where the service has no sentence, or one that is written for a program's author.
const ENGLISH = {
  unreachable: "The board does not answer. Check that the service runs.",
  hung: "The board has stopped answering. Check the network, or restart the service.",
  forgotten: "The service no longer knows what became of it; it may have restarted. Send it again if nobody heard it.",
  empty_text: "Type something to say.",
  unauthorized: "Enter the access token.",
  muted: "The speaker is muted. Unmute it, then send it again.",
  local_fallback: "The upstream server failed; a local voice spoke.",
  ttl: "It waited too long for its turn. Send it again.",
  throttled: "The board is slowing itself down. Cool it.",
  under_voltage: "The power supply is too weak. Use a stronger one.",
};

const BROKER_RULES = "请在其访问规则中允许本用户读写 edgetts/# 和 homeassistant/#。";

export const CHINESE = {
  // The page's own.
  unreachable: "无法连接设备，请确认服务正在运行。",
  hung: "设备没有响应，请检查网络或重启服务。",
  forgotten: "服务可能重启过，已查不到这条播报的结果。如果没有听到，请重新发送。",

  // Of a request.
  aborted: "合成被中断，请重试。",
  audio_busy: "声卡被其他程序占用，请关闭该程序，或修改 audio.device。",
  audio_error: "声卡无法使用，请检查音箱连接和 audio.device，或运行 edgetts doctor。",
  closed: "服务正在停止，请稍后再试。",
  crashed: "服务在处理这条播报时多次崩溃，请换一段文本或音色，并查看服务日志。",
  damaged_voice: "音色文件已损坏，请用 edgetts voices pull 重新下载。",
  duplicate: "相同的播报已在队列中，请等它播完。",
  empty_text: "请输入要朗读的文本。",
  ended: "这条播报已经结束，其余文本请重新发送。",
  error: "出错了，请重试；如果仍然失败，请查看服务日志。",
  evicted: "队列已满，它被优先级更高的播报挤掉了，请稍后重新发送。",
  expires_at: "还没轮到播报就已过了截止时间，请重新发送。",
  foreign_host: "服务不接受这个主机名，请改用设备的 IP 地址，或把此网址加入 http.origins。",
  foreign_origin: "服务不信任这个网址，请把它加入 http.origins。",
  internal: "服务内部出错，请重试；如果仍然失败，请查看服务日志。",
  invalid_config: "配置有误，请运行 edgetts doctor 检查。",
  invalid_request: "请求的内容有误，请检查文本、音色和语速。",
  local_fallback: "上游服务器无响应，已改用本机音色。请检查 offload.upstreams 中的服务器。",
  media_error: "无法获取或播放这段音频，请检查来源后重新发送。",
  model_error: "语音模型运行失败，请换一个音色，或运行 edgetts doctor。",
  muted: "音箱已静音，请先取消静音。",
  no_voice: "没有能朗读这种语言的音色，请用 edgetts voices pull 安装。",
  not_found: "服务不认识这个请求，请刷新页面。",
  nothing_to_replay: "没有可以重播的内容，请发送新的播报。",
  nothing_to_say: "文本中没有可以朗读的内容，请输入文字。",
  out_of_memory: "内存不足，请换一个较小的音色，或调高 models.memory_mb。",
  overloaded: "设备正忙，请稍后再试。",
  queue_full: "播报队列已满，请稍后再试。",
  quiet_hours: "现在是免打扰时段，请稍后再试，或关闭免打扰。",
  replaced: "它已被更新的播报取代；如仍需要，请重新发送。",
  timeout: "等待合成或后续文本超时，请重新发送，或换一个更快的音色。",
  too_long: "文本太长，请分段发送。",
  ttl: "排队时间过长，请重新发送。",
  unauthorized: "请输入访问令牌。",
  unknown_chime: "没有这个提示音，请检查其名称和 speaker.chimes_dir。",
  unknown_voice: "无法使用这个音色，请另选一个。",
  upstream_failed: "上游服务器无响应，请检查 offload.upstreams 中的服务器，或安装本机音色。",
  voice_missing: "这个音色尚未安装，请用 edgetts voices pull 安装，或另选一个。",
  wrong_method: "服务不接受这种请求方式，请刷新页面，并检查反向代理。",

  // Of the board.
  access: `MQTT 服务器拦截了部分主题，${BROKER_RULES}`,
  agi_spool: "无法写入电话语音的暂存目录，请检查 agi.spool_dir 的权限和剩余空间。",
  discovery: `MQTT 服务器拒收 Home Assistant 的发现消息，${BROKER_RULES}`,
  agi: "电话服务无法监听端口，请检查 agi.listen 是否已被占用。",
  wyoming: "Wyoming 服务无法监听端口，请检查 wyoming.listen 是否已被占用。",
  esphome: "媒体播放器无法监听端口，请检查 esphome.listen 是否已被占用。",
  events: `MQTT 服务器拒收播报事件，${BROKER_RULES}`,
  journal: "无法保存播报队列，重启后会丢失。请检查 state.dir 所在磁盘是否已满或只读。",
  losses: "消息过多，MQTT 服务器丢弃了一部分。请减少发送，或调高其 max_queued_messages。",
  mqtt: "未连接到 MQTT 服务器，请确认它正在运行，并检查 mqtt.host、用户名和密码。",
  phrases: "无法读取常用语列表，请检查 cache.phrases 中的文件。",
  site: "另一台设备使用了相同的名称，请为每台设备设置不同的 site。",
  stuck: "语音合成或播放已卡住，请重启服务。",
  subscriptions: `MQTT 服务器拒绝订阅，${BROKER_RULES}`,
  throttled: "设备正在降频，请加强散热。",
  under_voltage: "电源电压不足，请换用功率更大的电源。",
};

// The service's own English sentences, which name files and addresses.
export function folded(sentences) {
  const lines = sentences.map((sentence) => element("p", { lang: "en" }, sentence));
  return element("details", {}, element("summary", {}, t("details")), ...lines);
}

export function faultNode({ reason, error, message }, className = "fault") {
  const detail = error ?? message; // a browser's own error has only a message
  const isEnglish = language() === "en";
  const sentence = isEnglish ? (ENGLISH[reason] ?? (detail || reason)) : (CHINESE[reason] ?? CHINESE.error);
  const fold = !isEnglish && detail ? [folded([detail])] : [];
  return element("div", {}, element("p", { className }, sentence), ...fold);
}
