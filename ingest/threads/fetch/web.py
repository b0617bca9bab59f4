"""What every download needs: the environment's proxy, and a login that is sent but never shown."""

import os
import re
import ssl

import httpx

from kb.errors import InputError

try:
    from socksio import SOCKSError
except ImportError:  # `connect` says so, and only to those who have a SOCKS proxy
    SOCKSError = httpx.ProxyError  # type: ignore[assignment,misc]

NETWORK_ERRORS = (httpx.RequestError, SOCKSError)  # httpx lets the second through
PROXY_VARIABLES = ("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")
# It takes in a password that was not percent-encoded, and so also a path's `@` after a port.
LOGIN = re.compile(r"^(\w+://)?+(?:[^/:]*:.*|[^/]*)@")
Origin = tuple[str, bytes]


def without_login(address: str) -> str:
    """For messages about an address, which may be malformed."""
    return LOGIN.sub(r"\1", address)


def parse_address(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
    except (httpx.InvalidURL, UnicodeError):  # the reason may quote a piece of the password
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        advice = ": percent-encode any / ? or # in its login" if LOGIN.match(address) else ""
        raise InputError(f"{without_login(address)}: it is not a valid address{advice}")
    return url


def origin_of(url: httpx.URL) -> Origin:
    return url.scheme, url.netloc


def logins_in(url: httpx.URL) -> dict[Origin, httpx.Auth]:
    """A login is for the origin that it was given with, and for no other."""
    return {origin_of(url): httpx.BasicAuth(url.username, url.password)} if url.userinfo else {}


def proxy_variables() -> str:
    """Only their names: the values may hold a login."""
    names = (name for name, value in os.environ.items() if value)
    return ", ".join(sorted(name for name in names if name.upper() in PROXY_VARIABLES))


def describe(error: Exception) -> str:
    proxies = proxy_variables()
    return f"{type(error).__name__}: {error}" + (f" (proxy settings: {proxies})" if proxies else "")


def connect(system_certificates: bool = False) -> httpx.Client:
    try:
        return httpx.Client(verify=ssl.create_default_context() if system_certificates else True)
    except ImportError as error:
        raise InputError(
            f"the SOCKS proxy in {proxy_variables()} needs a package: pip install socksio"
        ) from error
    except (ValueError, httpx.InvalidURL) as error:
        raise InputError(
            f"can't use the proxy settings in {proxy_variables() or 'the system'}: "
            "a proxy is http://, https:// or socks5:// and then HOST:PORT"
        ) from error
    except OSError as error:
        raise InputError(f"can't read the certificates in SSL_CERT_FILE: {error}") from error
