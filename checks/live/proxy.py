"""A TCP proxy on loopback that behaves as a hall's Wi-Fi does."""

import socket
import threading
from contextlib import suppress


class Proxy:
    """Passes bytes to the server on `port`, which may be changed when that has been started again."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.is_flowing = threading.Event()
        self.is_flowing.set()
        self.is_refusing = False
        self.connections: list[socket.socket] = []
        self.dead: set[socket.socket] = set()
        # A connection that is being accepted must not slip past a drop.
        self.accepting = threading.Lock()
        threading.Thread(target=self.accept, daemon=True).start()

    def stall(self) -> None:
        """Bytes wait, and neither end is told."""
        self.is_flowing.clear()

    def drop_silently(self) -> None:
        """The connections of now never carry another byte, and are not closed. New ones stall."""
        with self.accepting:
            self.dead.update(self.connections)
            self.stall()

    def drop(self) -> None:
        """Closes every connection, with whatever waits in it, and refuses new ones."""
        with self.accepting:
            self.is_refusing = True
            self.dead.update(self.connections)
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def restore(self) -> None:
        self.is_refusing = False
        self.is_flowing.set()

    def close(self) -> None:
        self.drop()
        self.is_flowing.set()
        with suppress(OSError):
            self.listener.shutdown(socket.SHUT_RDWR)
        for connection in [self.listener, *self.connections]:
            connection.close()

    def accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                with self.accepting:
                    try:
                        if self.is_refusing:
                            raise ConnectionRefusedError
                        server = socket.create_connection(("127.0.0.1", self.port))
                    except OSError:
                        client.close()
                        continue
                    self.connections += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self.pass_on, args=ends, daemon=True).start()

    def pass_on(self, source: socket.socket, target: socket.socket) -> None:
        while True:
            try:
                data = source.recv(65536)
            except OSError:
                data = b""
            self.is_flowing.wait()
            if source not in self.dead:
                with suppress(OSError):
                    target.sendall(data) if data else target.shutdown(socket.SHUT_RDWR)
            if not data:
                return
