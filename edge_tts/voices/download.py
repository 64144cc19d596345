"""Fetches one published file: resumed where it broke off, checked, then moved into place."""

import contextlib
import fcntl
import http.client
import logging
import os
import re
import shutil
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from tqdm import tqdm

from edge_tts import __version__
from edge_tts.errors import ModelError
from edge_tts.families.published import Published
from edge_tts.voices.checksums import matches

_TIMEOUT_S = 60
_ATTEMPTS_WITHOUT_PROGRESS = 3
_BLOCK_BYTES = 1 << 18
_HEADERS = {"User-Agent": f"edge-tts-runtime/{__version__}", "Accept-Encoding": "identity"}
_NETWORK_ERRORS = (
    urllib.error.URLError,
    http.client.HTTPException,
    ConnectionError,
    TimeoutError,
    ValueError,
)
_BUSY = (http.HTTPStatus.TOO_MANY_REQUESTS, http.HTTPStatus.SERVICE_UNAVAILABLE)
_WAITS_S = (2, 10, 30)  # for a busy server that does not say how long
_MAX_WAIT_S = 120

_log = logging.getLogger(__name__)


class DownloadError(ModelError):
    reason = "download_failed"


def download(file: Published, models_dir: Path) -> None:
    target = models_dir / file.path
    partial = models_dir / ".downloads" / f"{file.path.replace('/', '_')}.part"
    partial.parent.mkdir(parents=True, exist_ok=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    if file.size is not None and shutil.disk_usage(models_dir).free < file.size:
        raise ModelError(
            f"{target.name} needs {file.size >> 20} MB, and {models_dir} has less. Free some space."
        )
    with (partial.parent / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        cause: object = None
        for url in file.urls:
            try:
                _fetch_checked(url, partial, file)
            except (*_NETWORK_ERRORS, DownloadError) as error:
                cause = error
                continue
            partial.replace(target)
            return
    if partial.exists() and partial.stat().st_size == 0:
        partial.unlink()
    otherwise = "where huggingface.co is blocked, set HF_ENDPOINT to a mirror"
    if file.unchecked:
        otherwise = f"or fetch it by other means, and save it as {target}"
    raise DownloadError(
        f"Cannot download {file.urls[-1]}: {cause}. Check the connection and run the command again to "
        f"resume; {otherwise}."
    )


def _fetch_checked(url: str, partial: Path, file: Published) -> None:
    checksum = None if file.unchecked else file.checksum or _stated_checksum(url)
    if file.unchecked:
        _log.warning("No checksum is known for %s, so only its length is checked.", url)
    # A second pass starts from nothing, in case it was the resumed part that was bad.
    for _ in range(2 if partial.exists() else 1):
        with partial.open("ab") as output:
            _fetch(url, output, file)
            output.flush()
            os.fsync(output.fileno())
        if checksum is None or matches(partial, checksum):
            return
        partial.unlink()
    raise DownloadError("what arrived has the wrong checksum")


def _fetch(url: str, output: BinaryIO, file: Published) -> None:
    furthest, failures = output.tell(), 0
    while file.size is None or output.tell() < file.size:
        try:
            _append(url, output, file)
            return
        except urllib.error.HTTPError as error:
            if error.code == http.HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return
            raise
        except _NETWORK_ERRORS:
            failures = 0 if output.tell() > furthest else failures + 1
            furthest = max(furthest, output.tell())
            if failures == _ATTEMPTS_WITHOUT_PROGRESS:
                raise


def _append(url: str, output: BinaryIO, file: Published) -> None:
    headers = _HEADERS | ({"Range": f"bytes={output.tell()}-"} if output.tell() else {})
    with _open(urllib.request.Request(url, headers=headers)) as response:
        if response.status != http.HTTPStatus.PARTIAL_CONTENT:
            output.truncate(0)
            output.seek(0)
        end = output.tell() + response.length if response.length is not None else None
        name = Path(file.path).name
        with tqdm(desc=name, total=file.size or end, initial=output.tell(), unit="B", unit_scale=True) as bar:
            while block := _read(response):
                bar.update(output.write(block))
                if file.size is not None and output.tell() > file.size:
                    return  # not the published file, as its checksum will show
        if end is not None and output.tell() < end:
            raise ConnectionError("the connection closed early")


def _open(request: urllib.request.Request, *handlers: type[urllib.request.BaseHandler]) -> Any:
    """Waits for a server that is busy."""
    opener = urllib.request.build_opener(*handlers)
    for usual_s in _WAITS_S:
        try:
            with _on_the_network():
                return opener.open(request, timeout=_TIMEOUT_S)
        except urllib.error.HTTPError as error:
            if error.code not in _BUSY:
                raise
            asked = error.headers.get("Retry-After", "")
            wait_s = min(int(asked) if asked.isdecimal() else usual_s, _MAX_WAIT_S)
            _log.info("The server is busy (%d). Trying again in %d s.", error.code, wait_s)
            time.sleep(wait_s)
    with _on_the_network():
        return opener.open(request, timeout=_TIMEOUT_S)


def _read(response: http.client.HTTPResponse) -> bytes:
    with _on_the_network():
        return response.read1(_BLOCK_BYTES)


@contextlib.contextmanager
def _on_the_network() -> Iterator[None]:
    """A TLS error or a lost route is a plain OSError, like those of the disk."""
    try:
        yield
    except urllib.error.URLError:
        raise
    except OSError as error:
        raise ConnectionError(str(error)) from error


class _KeepRedirect(urllib.request.HTTPRedirectHandler):
    """The hub states a large file's checksum in the redirect to its storage."""

    def redirect_request(self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Any:
        if "X-Linked-ETag" in headers:
            return None
        return urllib.request.Request(newurl, headers=_HEADERS, method="HEAD")


def _stated_checksum(url: str) -> str | None:
    """None if the server tells only Xet's hash, which has 64 digits too but is no SHA-256."""
    request = urllib.request.Request(url, headers=_HEADERS, method="HEAD")
    try:
        with _open(request, _KeepRedirect) as response:
            headers = response.headers
    except urllib.error.HTTPError as error:
        if error.code >= http.HTTPStatus.BAD_REQUEST:
            raise
        headers = error.headers
    stated = re.search(
        r"[0-9a-f]{64}|[0-9a-f]{40}", headers.get("X-Linked-ETag") or headers.get("ETag") or ""
    )
    if stated is None:
        raise DownloadError("the server states no checksum for it")
    if len(stated[0]) == 64 and ("X-Linked-ETag" not in headers or stated[0] == headers.get("X-Xet-Hash")):
        return _checksum_in_pointer(url)
    return f"{'sha256' if len(stated[0]) == 64 else 'git'}:{stated[0]}"


def _checksum_in_pointer(url: str) -> str | None:
    """In the repository itself, a large file is a few lines that name its SHA-256."""
    request = urllib.request.Request(url.replace("/resolve/", "/raw/", 1), headers=_HEADERS)
    with contextlib.suppress(*_NETWORK_ERRORS), _open(request) as response:
        if found := re.search(rb"^oid (sha256:[0-9a-f]{64})$", _read(response), re.MULTILINE):
            return found[1].decode()
    _log.warning("The server states no SHA-256 for %s, so only its length is checked.", url)
    return None
