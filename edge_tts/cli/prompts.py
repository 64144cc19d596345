"""`edgetts prompts`: turn a script into files that Asterisk and FreeSWITCH play as they are."""

import argparse
import contextlib
import dataclasses
import sys
from pathlib import Path

from edge_tts.audio.interrupts import terminated_like_ctrl_c, uninterrupted
from edge_tts.cli.options import add_json_flag, print_json
from edge_tts.cli.synthesis_options import add_synthesis_arguments, checked_config, files_are_exact
from edge_tts.errors import InputError
from edge_tts.prompts import language_folders, layouts, review
from edge_tts.prompts.build import build, locked
from edge_tts.prompts.manifest import Manifest
from edge_tts.prompts.plan import Options, Order, Plan, Planner
from edge_tts.prompts.source import read_script
from edge_tts.prompts.types import Finding, Prompt, Script
from edge_tts.request import locale_of
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions, Urgency

_OVERHEAD_CHARS = 8  # what a prompt costs besides its words, for the estimate of the time left
_BAR = "{percentage:3.0f}%|{bar}| {desc}, {remaining} left"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, nargs="?", metavar="FILE", help="a `name: text` list, CSV, TSV or xlsx"
    )
    parser.add_argument(
        "--numbers", action="store_true", help="add what Asterisk's SayNumber and its kin play"
    )
    parser.add_argument("--style", metavar="NAME", help="name the languages' folders en_NAME and zh_NAME")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True)
    parser.add_argument(
        "--format",
        default="wav",
        metavar="LIST",
        help=f"from {','.join(layouts.TELEPHONE_FORMATS)} (default: wav)",
    )
    parser.add_argument("--layout", choices=list(layouts.LAYOUTS), default="asterisk")
    add_synthesis_arguments(parser)
    parser.add_argument("--force", action="store_true", help="replace files that this tool did not write")
    parser.add_argument(
        "--dry-run", action="store_true", help="show what would be rendered, and write nothing"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    config = checked_config(args)
    exact = files_are_exact(args, config)
    speech = SynthesisOptions(
        args.voice,
        locale_of(args.lang),
        speed=args.speed,
        urgency=Urgency.FILE,
        exact=exact,
        cache=False,
        partial=False,
    )
    options = Options(speech, layouts.telephone_formats(args.format), args.layout)
    script = _script(args)
    for header in script.headers:
        print(header, file=sys.stderr)
    _show(script.findings)
    if not script.prompts:
        raise InputError(
            f"{args.file or '--numbers'} has no prompt to speak{f' in {args.lang}' if args.lang else ''}. "
            "Write lines like `welcome: Hello.`, "
            "or a table with the columns name and text."
        )
    with terminated_like_ctrl_c(), Runtime(config) as runtime:
        if args.voice:
            runtime.selector.named(args.voice)  # a wrong voice fails here, not once per row
        with contextlib.nullcontext() if args.dry_run else locked(args.output):
            return _PromptRun(args, runtime, script, options).run()


def _script(args: argparse.Namespace) -> Script:
    if not (args.file or args.numbers):
        raise InputError("Name a script, or give --numbers for the ready set of numbers, dates and money.")
    if args.numbers and args.layout != "asterisk":
        raise InputError(
            "--numbers makes the files that Asterisk joins, and FreeSWITCH's say looks for others. "
            "Leave it out, and give a script whose rows have the names of FreeSWITCH's own sounds."
        )
    script = read_script(args.file, args.encoding) if args.file else Script([], [], [])
    if args.numbers and (script.prompts or not args.file):
        script = language_folders.with_numbers(script)
    if lang := locale_of(args.lang):
        script = language_folders.only_in(script, lang)
        if not (args.file or script.prompts):
            raise InputError(language_folders.ONLY_READY)
    return script if args.style is None else language_folders.in_style(script, args.style)


class _PromptRun:
    def __init__(self, args: argparse.Namespace, runtime: Runtime, script: Script, options: Options) -> None:
        self._args, self._runtime, self._script = args, runtime, script
        self._manifest = Manifest(args.output, args.force)
        self._plan: Plan = Planner(runtime, self._manifest, options).plan(script)
        self._findings = list(script.findings)
        self._rendered: list[Order] = []

    def run(self) -> int:
        for cause, prompts in self._plan.voiceless.items():
            self._report_once(cause, prompts)
        self._report(self._plan.findings)
        for prompt in self._plan.unchanged:
            self._report(self._warnings(prompt))
        if self._args.dry_run:
            self._rendered = self._plan.orders
        else:
            self._render_and_save()
        self._print_result()
        if not (self._plan.orders or self._plan.unchanged):
            return 2
        return 1 if any(finding.level == "error" for finding in self._findings) else 0

    def _render_and_save(self) -> None:
        try:
            if self._plan.orders:
                self._render()
        except KeyboardInterrupt:
            print("Interrupted. Run the same command again to resume.", file=sys.stderr)
            raise
        finally:
            with uninterrupted():
                self._manifest.save()
                ready = {*self._plan.unchanged, *(order.prompt for order in self._rendered)}
                prompts = [prompt for prompt in self._script.prompts if prompt in ready]
                self._report(review.write_page(self._manifest, prompts, self._findings, self._args.force))

    def _render(self) -> None:
        from tqdm import tqdm

        orders = self._plan.orders
        results = build(self._runtime, self._manifest, orders)
        bar = tqdm(total=sum(map(_cost, orders)), bar_format=_BAR, smoothing=0.05, disable=None, leave=False)
        with bar, contextlib.closing(results):
            for done, (order, error) in enumerate(results, 1):
                prompt = order.prompt
                if error is None:
                    self._rendered.append(order)
                    findings = self._warnings(prompt)
                else:
                    findings = [Finding("error", prompt.place, prompt.name, str(error))]
                if findings:
                    bar.clear()
                    self._report(findings)
                bar.set_description_str(f"{done} of {len(orders)}", refresh=False)
                bar.update(_cost(order))

    def _warnings(self, prompt: Prompt) -> list[Finding]:
        warnings = self._manifest.entries[prompt.name].warnings
        return [Finding("warning", prompt.place, prompt.name, warning) for warning in warnings]

    def _report(self, findings: list[Finding]) -> None:
        self._findings += findings
        _show(findings)

    def _report_once(self, cause: str, prompts: list[Prompt]) -> None:
        """They all fail, but a cause that they share is shown only once."""
        findings = [Finding("error", prompt.place, prompt.name, cause) for prompt in prompts]
        self._findings += findings
        first, more = findings[0], len(findings) - 1
        _show([dataclasses.replace(first, name=f"{first.name} and {more} more") if more else first])

    def _print_result(self) -> None:
        dry_run = self._args.dry_run
        if self._args.json:
            rendered = [
                {"name": order.prompt.name}
                | {key: getattr(order.entry, key) for key in ("text", "reading", "voice")}
                | {"speed": order.speech.speed, "files": list(order.files)}
                for order in self._rendered
            ]
            unchanged = [prompt.name for prompt in self._plan.unchanged]
            findings = [dataclasses.asdict(finding) for finding in self._findings]
            columns = [dataclasses.asdict(header) for header in self._script.headers]
            print_json(
                {
                    "dry_run": dry_run,
                    "columns": columns,
                    "rendered": rendered,
                    "unchanged": unchanged,
                    "findings": findings,
                }
            )
            return
        for order in self._rendered if dry_run else ():
            print(f"{order.prompt.name}: {order.entry.reading}")
        levels = [finding.level for finding in self._findings]
        counts = {
            "to render" if dry_run else "rendered": len(self._rendered),
            "unchanged": len(self._plan.unchanged),
            "skipped": levels.count("skipped"),
            "failed": levels.count("error"),
            "warnings": levels.count("warning"),
        }
        print(", ".join(f"{count} {what}" for what, count in counts.items()) + ".")
        if not dry_run:
            print(f"To review the set, open {self._args.output / 'index.html'}")


def _cost(order: Order) -> int:
    return len(order.entry.reading.encode()) + _OVERHEAD_CHARS


def _show(findings: list[Finding]) -> None:
    for finding in findings:
        print(finding, file=sys.stderr)
