"""A stand-in for the few routes of BigQuery that a run uses. DuckDB does its work."""

import io
import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer

import duckdb
import polars as pl
import sqlglot

REFUSAL = {"reason": "accessDenied", "message": "Access Denied: not for you"}
_TYPES = {"VARCHAR": "STRING", "DOUBLE": "FLOAT", "BIGINT": "INTEGER"}


class Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.database = duckdb.connect()
        self.faults = set()  # the steps that go wrong
        self.expiries = {}  # by table
        self.job = {}

    def tables(self):
        return [name for (name,) in self.database.execute("SHOW TABLES").fetchall()]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/token":
            if "token" in self.server.faults:
                self.answer({"error": "invalid_grant", "error_description": "Key revoked"}, 400)
            else:
                self.answer({"access_token": "token", "expires_in": 3600})
        elif self.path.startswith("/upload/"):
            self.server.job = json.loads(body)
            self.step("upload", dict)
        else:
            request = json.loads(body)
            self.step(request["query"].split()[0].lower(), lambda: self.query(request))

    def do_PUT(self):
        rows = pl.read_parquet(io.BytesIO(self.rfile.read(int(self.headers["Content-Length"]))))
        job, faults = self.server.job, self.server.faults
        table = job["configuration"]["load"]["destinationTable"]["tableId"]
        job["status"] = {"state": "PENDING" if "queue" in faults else "DONE"}
        if "load" in faults:
            job["status"] |= {"errorResult": REFUSAL, "errors": [REFUSAL]}
        marks = ", ".join("?" * rows.width)
        self.server.database.executemany(f"INSERT INTO {table} VALUES ({marks})", rows.rows())
        self.answer(job)

    def do_GET(self):
        self.answer(self.server.job)

    def step(self, name, work):
        if name in self.server.faults:
            self.answer({"error": {"code": 403, **REFUSAL, "errors": [REFUSAL]}}, 403)
        else:
            self.answer(work())

    def query(self, request):
        sql, _, options = request["query"].partition("OPTIONS(")
        if expiry := re.match(r"expiration_timestamp=TIMESTAMP '(.*)'", options):
            self.server.expiries[sql.split("`")[1]] = expiry[1]
        for each in request.get("queryParameters", ()):
            sql = re.sub(f"@`?{each['name']}`?", str(each["parameterValue"]["value"]), sql)
        cursor = self.server.database.execute(sqlglot.transpile(sql, "bigquery", "duckdb")[0])
        if not sql.lstrip().startswith("WITH"):
            return {"jobComplete": True}
        fields = [
            {"name": name, "type": _TYPES[str(kind)]} for name, kind, *_ in cursor.description
        ]
        rows = [{"f": [{"v": str(value)} for value in row]} for row in cursor.fetchall()]
        return {"jobComplete": True, "schema": {"fields": fields}, "rows": rows}

    def answer(self, document, status=200):
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Location", f"{self.server.url}/uploading")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *given):
        pass
