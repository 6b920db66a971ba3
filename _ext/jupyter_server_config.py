"""Jupyter's settings for `make lab` and Binder."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import (
    ZMQChannelsWebsocketConnection,
)


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Without this, TCP holds a playground's frame back for 40 ms (Nagle's rule)."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


c = get_config()  # type: ignore[name-defined]  # noqa: F821  (Jupyter provides it)
c.ServerApp.kernel_websocket_connection_class = PromptConnection
