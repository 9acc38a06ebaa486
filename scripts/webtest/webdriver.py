"""The WebDriver protocol, spoken to a driver on one of the lab's hosts."""

import http.client
import json
import socket

from natlab.checks import PATIENCE, Failed, until
from natlab.daemon import Json
from natlab.topology import Host

PORT = 4444


class DriverError(Failed):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        # A page that is replaced under a script has no code of its own.
        self.has_lost_page = "unloaded" in str(self)


class Connection(http.client.HTTPConnection):
    def __init__(self, computer: Host) -> None:
        super().__init__("127.0.0.1", PORT)
        self.computer = computer

    def connect(self) -> None:
        self.sock = self.computer.dial(self.host, self.port)
        self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.sock.settimeout(3 * PATIENCE)


class Session:
    def __init__(self, host: Host, capabilities: Json) -> None:
        until("the driver listens", lambda: host.listens(PORT), pause=0.05)
        self.host, self.path = host, "/session"
        limit_ms = round(2000 * PATIENCE)
        wanted = capabilities | {"timeouts": {"script": limit_ms, "pageLoad": limit_ms}}
        self.path += "/" + self.post("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def get(self, path: str) -> Json:
        return self.send("GET", path, None)

    def post(self, path: str, **body: object) -> Json:
        return self.send("POST", path, json.dumps(body).encode())

    def delete(self, path: str) -> Json:
        return self.send("DELETE", path, None)

    def send(self, method: str, path: str, body: bytes | None) -> Json:
        # Drivers close idle connections, so each command has its own.
        connection = Connection(self.host)
        try:
            connection.request(method, self.path + path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        if response.status != http.client.OK:
            raise DriverError(value["error"], value["message"])
        return value
