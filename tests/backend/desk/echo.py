"""The order desk, with a path that shows what it was sent, and a second way to cancel."""

import gzip
import json
import os
from http.server import ThreadingHTTPServer

import app

app.ROUTES[r"POST /legacy/(\d+)/void"] = app.cancel_order


class Handler(app.Handler):
    def do_PUT(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = f"http://{self.headers['Host']}/orders/11"
        headers = {name.lower(): value for name, value in self.headers.items()}
        seen = {"url": url, "target": self.path, "headers": headers, "body": body.hex()}
        content = gzip.compress(json.dumps(seen).encode())
        self.send_response(201)
        for header in [("Location", url), ("Set-Cookie", "a=1"), ("Set-Cookie", "b=2")]:
            self.send_header(*header)
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(content)


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
