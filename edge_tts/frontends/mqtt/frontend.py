"""The MQTT front end: routes what arrives, and publishes events, state and health."""

import asyncio
import contextlib
import dataclasses
import logging
import time

from edge_tts.config import Config
from edge_tts.errors import ConfigError, Error
from edge_tts.frontends.base import Host
from edge_tts.frontends.mqtt.access import AccessCheck, discovery_probe, probed_topics
from edge_tts.frontends.mqtt.alarm_link import AlarmLink
from edge_tts.frontends.mqtt.backlog import Backlog
from edge_tts.frontends.mqtt.commands import Commands
from edge_tts.frontends.mqtt.events import EventPublisher
from edge_tts.frontends.mqtt.hermes import Hermes
from edge_tts.frontends.mqtt.homeassistant import HomeAssistant
from edge_tts.frontends.mqtt.link import Handler, Message, MqttLink, trial
from edge_tts.frontends.mqtt.login import Login
from edge_tts.frontends.mqtt.losses import Losses
from edge_tts.frontends.mqtt.redelivery import Deliveries
from edge_tts.frontends.mqtt.state import StatePublisher

log = logging.getLogger(__name__)

_FAREWELL_S = 2.0
_BACKLOG_HOLD_S = 5.0  # nothing but an alarm begins while a later message may yet replace it
_SUBJECTS = ("mqtt", "events", "subscriptions", "discovery", "access", "site")  # of this front end's problems


class MqttFrontend:
    def __init__(self, host: Host, login: Login) -> None:
        self._host = host
        self._login = login
        self._root = f"edgetts/{host.config.site}"
        self._client_id = f"edgetts-{host.board_id}"
        self._problems = host.health.problems
        self._deliveries = Deliveries(host.announcer.journal)
        self._commands = Commands(host.announcer, self._deliveries)
        self.backlog = Backlog(lambda: host.announcer.hold("backlog", 0))
        self._routes: dict[str, Handler] = {}
        self._kept: set[str] = set()
        self._leaving = False
        self._closing: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        host, root = self._host, self._root
        self._problems.set(
            "mqtt", f"Not connected to the MQTT broker at {self._login.address} yet.", logging.DEBUG
        )
        link = self._link = MqttLink(self._login, self._client_id, self, will=f"{root}/status")
        self._alarms: AlarmLink | None = AlarmLink(self._login, f"{self._client_id}-a", link, self)
        self._state = StatePublisher(host, link, root)
        self._homeassistant = HomeAssistant(
            host, link, root, self._state.publish_all, self._discovered, lambda: self._access.may_announce
        )
        self._hermes = Hermes(host, link)
        self._events = EventPublisher(
            host.announcer.outbox, link, f"{root}/event", self._hermes.answer, self._event_taken
        )
        self._access: AccessCheck = AccessCheck(
            link, self._problems, f"{root}/status", self._homeassistant.announce
        )
        self._losses = Losses(self._problems, self._state.assert_online)
        self._route()
        host.announcer.events.add(self._events.send_soon)

    async def stop(self) -> None:
        """Sends what is left in the outbox, then `offline`."""
        self._leaving = True
        self._access.stop()
        self._homeassistant.stop()
        self._hermes.stop()
        await self._host.announcer.journal.saved()
        give_up_at = time.monotonic() + _FAREWELL_S
        while self._link.is_connected and len(self._host.announcer.outbox) and time.monotonic() < give_up_at:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._state.go_offline(), _FAREWELL_S)
        self._host.announcer.events.remove(self._events.send_soon)
        self._close_alarm_link()
        await asyncio.gather(self._link.stop(), *self._closing)
        self._access.stop()
        self.backlog.end()
        self._problems.clear(*_SUBJECTS)
        self._deliveries.close()

    async def survives(self, login: Login) -> bool:
        """Whether this front end can go on under a reloaded config. Raises if that would lose the broker."""
        if login == self._login:
            return True
        at_stake = login.config.host and self._link.is_connected
        if at_stake and (why := await trial(login, f"{self._client_id}-t")) is not None:
            raise ConfigError(why)
        return False

    def reconfigured(self, previous: Config) -> None:
        self._homeassistant.withdraw_from(previous)
        self._access.forget_hang_ups()
        before = set(self._routes)
        self._route()
        if self._alarms is not None:
            self._alarms.subscribe()
        if self._link.is_connected:
            for topic in before - set(self._routes):
                self._link.unsubscribe(topic)
            self._subscribe()

    def connected(self, session_kept: bool) -> None:
        log.info("Connected to the MQTT broker at %s.", self._login.address)
        self._problems.clear("mqtt")
        if session_kept:
            self.backlog.begin()
            self._host.announcer.hold("backlog", _BACKLOG_HOLD_S)
        else:
            self.session_was_lost()
        self._subscribe()
        self._events.send()

    def disconnected(self, why: str) -> None:
        self._problems.set("mqtt", why, logging.WARNING)
        self._state.is_online = False
        self.backlog.end()
        self._losses.restart()
        self._access.connection_lost()

    async def received(self, message: Message) -> None:
        if self._problems.has("discovery") and message.topic == discovery_probe(self._host.config):
            self._homeassistant.announce()  # the rules have been mended
        self._losses.note(message)
        self.backlog.note_message()
        await self.deliver(message, self._link)

    async def deliver(self, message: Message, link: MqttLink) -> None:
        self._access.heard(message.topic, message.qos)
        await self._handle(message, link)
        if message.qos > 0:
            self._host.announcer.journal.then(message.acknowledge)

    async def _handle(self, message: Message, link: MqttLink) -> None:
        if message.retained or not message.payload:  # a replayed command, the clearing of one, or a probe
            return
        handler = self._routes.get(message.topic)
        is_ours_twice = link is self._link and self._alarms is not None and self._alarms.is_subscribed
        if handler is None or (is_ours_twice and message.topic.endswith("/alarm")):
            link.unsubscribe(message.topic)  # the session remembers it from an earlier run
        if handler is not None and link is not self._link and message.topic.endswith("/stop"):
            # Under a name of its own, so that it is no redelivery of its twin on the main connection.
            handler, message = (
                self._stop_alarms,
                dataclasses.replace(message, topic=f"{message.topic}/alarms"),
            )
        # Any command counts: a `stop` that came again would end what was sent after it.
        if handler is None or self._deliveries.is_repeat(message):
            return
        try:
            if (waiting := handler(message)) is not None:
                await waiting
        except Error as error:
            self._commands.reject(message, error)
        except Exception:
            log.exception("Unexpected error in a message on %s", message.topic)
        self._deliveries.remember(message)

    def _stop(self, message: Message) -> None:
        """Order holds only within a connection, so the one that brought an alarm also brings its `stop`."""
        has_twin = self._alarms is not None and (self._alarms.is_subscribed or self.backlog.texts is not None)
        self._commands.stop(message, False if has_twin else None)

    def _stop_alarms(self, message: Message) -> None:
        with contextlib.suppress(Error):  # its twin is rejected
            self._commands.stop(message, True)

    def session_was_lost(self) -> None:
        self._deliveries.keep_newest(0)  # the broker numbers its messages from the start again

    def alarm_topics(self) -> list[str]:
        return [topic for topic in self._routes if topic.endswith(("/alarm", "/stop"))]

    def alarm_link_is_refused(self) -> None:
        if self._alarms is not None:
            log.warning("The MQTT broker refuses a second connection, so alarms share the queue of `say`.")
            self._close_alarm_link()
            self._subscribe()

    def alarm_link_is_back(self) -> None:
        if self._access.has_begun:  # without the alarm topics, or with nobody there to hear them
            self._go_online()

    def _close_alarm_link(self) -> None:
        if self._alarms is not None:
            self._closing.append(asyncio.create_task(self._alarms.link.stop()))
            self._alarms = None

    def _route(self) -> None:
        config, commands = self._host.config, self._commands
        handlers: dict[str, Handler] = {
            "say": lambda message: commands.say(message, self.backlog.texts),
            "alarm": lambda message: commands.say(message, (self._alarms or self).backlog.texts),
            "stop": self._stop,
            "replay": commands.replay,
            "quiet/set": commands.set_quiet,
            "volume/set": commands.set_volume,
            "mute/set": commands.set_mute,
            "voice/set": commands.set_voice,
        }
        self._routes = {
            f"edgetts/{name}/{command}": handler
            for name in (config.site, "all", *config.groups)
            for command, handler in handlers.items()
        }
        self._routes[f"{self._root}/status"] = self._on_status
        # The broker keeps messages for these while we are away. The rest would be stale by our return.
        self._kept = set(self._routes)
        self._routes |= self._state.routes() | self._homeassistant.routes() | self._hermes.routes()

    def _subscribe(self) -> None:
        elsewhere = [topic for topic in self._routes if self._alarms is not None and topic.endswith("/alarm")]
        topics = [*self._routes, *probed_topics(self._host.config)]
        filters = {topic: int(topic in self._kept) for topic in topics if topic not in elsewhere}
        self._link.subscribe(filters, self._subscribed)

    def _subscribed(self, agreed: bool) -> None:
        self._note_access("subscriptions", agreed)
        if self._alarms is not None:
            self._alarms.when_subscribed(self._go_online)
        else:
            self._go_online()

    def _go_online(self) -> None:
        if self._link.is_connected and not self._leaving:  # or `online` would follow `offline`, and stay
            with_alarms = self._alarms is None or self._alarms.hears_all
            self._access.begin(self._host.config, self._state.go_online, with_alarms=with_alarms)

    def _discovered(self, agreed: bool) -> None:
        self._note_access("discovery", agreed)
        if agreed and self._link.tells_refusals:
            self._access.heard(discovery_probe(self._host.config))

    def _event_taken(self, agreed: bool) -> None:
        self._note_access("events", agreed)
        if not len(self._host.announcer.outbox):  # each acknowledgement left before its event
            self._deliveries.keep_newest()

    def _note_access(self, what: str, agreed: bool) -> None:
        if agreed:
            self._problems.clear(what)
        else:
            self._problems.set(
                what,
                f"The MQTT broker at {self._login.address} refuses our {what}. Check that its access rules "
                f"let this user read and write edgetts/# and {self._host.config.homeassistant.prefix}/#.",
            )

    def _on_status(self, message: Message) -> None:
        if message.redelivered:  # from before the outage
            return
        if message.payload == b"online":  # our own, which queued up behind all that was kept for us
            self.backlog.end()
            self._deliveries.follows_crash = False
        elif self.backlog.texts is None:  # the will of another board that uses our site
            self._state.assert_online()
