"""Fetch files politely, a few at a time, and give up quickly with the cause."""

from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import requests
from urllib3 import BaseHTTPResponse, Retry

from ukwarming import __version__
from ukwarming.data.limits import MAX_DOWNLOAD_BYTES
from ukwarming.errors import InputError

AT_A_TIME = 4
TIMEOUT_SECONDS = 5
LONGEST_PAUSE_SECONDS = 5
DEADLINE_SECONDS = 11
"""The longest wait for the next file. It also bounds name look-ups and trickling bodies."""
USER_AGENT = f"ukwarming/{__version__} (station trend analysis) requests/{requests.__version__}"


class _PoliteRetry(Retry):
    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        pause = super().get_retry_after(response)
        if pause and pause > LONGEST_PAUSE_SECONDS:
            raise InputError(f"HTTP {response.status}, with a request to wait {pause:.0f} seconds")
        return pause


_RETRY = _PoliteRetry(
    total=2, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False
)


def fetch_all(addresses: dict[str, str]) -> dict[str, bytes]:
    """Each name's content. The first failure raises InputError with its name and cause."""
    pool = ThreadPoolExecutor(AT_A_TIME)
    pending = {pool.submit(_fetch, address): name for name, address in addresses.items()}
    contents = {}
    try:
        while pending:
            done, _ = wait(pending, DEADLINE_SECONDS, FIRST_COMPLETED)
            # With none done, asking the longest-waiting one for its result times out.
            name = pending.pop(future := next(iter(done or pending)))
            contents[name] = future.result(timeout=0)
    except (InputError, TimeoutError) as error:
        cause = str(error) or f"timed out after {DEADLINE_SECONDS} seconds"
        raise InputError(f"{name} ({addresses[name]}): {cause}") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return contents


def _fetch(address: str) -> bytes:
    try:
        return _get(address)
    except requests.exceptions.ChunkedEncodingError:
        raise InputError("the connection broke and the file was cut short") from None
    except requests.RequestException as error:
        root: BaseException = error
        while deeper := root.__cause__ or root.__context__:
            root = deeper
        raise InputError(f"the connection failed: {root}") from None


def _get(address: str) -> bytes:
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=_RETRY))
        headers = {"User-Agent": USER_AGENT}
        response = session.get(address, headers=headers, timeout=TIMEOUT_SECONDS, stream=True)
        with response:
            if response.status_code != 200:
                raise InputError(f"HTTP {response.status_code} {response.reason}")
            content = b""
            for chunk in response.iter_content(2**16):
                if len(content := content + chunk) > MAX_DOWNLOAD_BYTES:
                    raise InputError(f"over the size limit of {MAX_DOWNLOAD_BYTES // 10**6} MB")
            return content
