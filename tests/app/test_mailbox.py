"""The route by which a browser hands its session a saved run."""

import asyncio

import streamlit as st
from starlette.requests import Request

from elbo_lab.training.mailbox import Mailbox, route


def put(address, chunks):
    messages = [{"type": "http.request", "body": chunk, "more_body": True} for chunk in chunks]
    messages.append({"type": "http.request"})

    async def receive():
        return messages.pop(0)

    scope = {"type": "http", "query_string": address.partition("?")[2].encode()}
    return asyncio.run(route(Request(scope, receive))).status_code


def test_a_mailbox_takes_one_delivery():
    mailbox = Mailbox()
    assert put(mailbox.address, [b"a ", b"run"]) == 204
    assert put(mailbox.address, [b"another"]) == 404
    assert mailbox.content == b"a run"


def test_a_mailbox_ends_with_its_session():
    address = Mailbox().address
    assert put(address, [b"a run"]) == 404


def test_more_than_an_upload_may_hold_is_refused():
    mailbox = Mailbox()
    assert put(mailbox.address, [bytes(2**20)] * (st.get_option("server.maxUploadSize") + 1)) == 413
    assert mailbox.content == b""
