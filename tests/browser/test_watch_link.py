"""The watch link of a laptop in a lecture room."""

from urllib.parse import urlsplit

import pytest
import segno
from playwright.sync_api import expect

from benchmarks import harness
from elbo_lab.runs import reach
from tests.browser.test_train_page import KEY, SMALL, present, press, status

pytestmark = pytest.mark.only_on("app")


def test_a_presenter_on_localhost_hands_out_the_network_address(visit, browser):
    with harness.serve("--server.address=0.0.0.0", env={"ELBO_LAB_PRESENTER_KEY": KEY}) as server:
        teacher = visit(f"{server.url}/{SMALL}")
        press(teacher, "Step")
        press(teacher, "Present")
        teacher.get_by_role("textbox", name="Presenter key").fill(KEY)
        press(teacher, "Sign in")
        link = teacher.get_by_role("textbox", name="Watch link").input_value()
        if not reach.network_addresses():
            expect(teacher.get_by_text(reach.OFFLINE)).to_be_visible()
            return
        assert urlsplit(link).hostname == reach.network_addresses()[0]
        code = segno.make_qr(link, error="m").png_data_uri(scale=8, border=4)
        expect(teacher.get_by_alt_text("QR code of the watch link")).to_have_attribute("src", code)
        with browser.new_context() as phone:
            student = phone.new_page()
            student.goto(link)
            expect(status(student)).to_contain_text("step 1")

            press(student, "Train my own")  # on plain HTTP, where there is no `navigator.clipboard`
            assert not student.evaluate("isSecureContext")
            own_link = present(student)
            press(student, "Present")
            press(student, "Copy link")
            press(student, "Stop presenting")
            field = student.get_by_role("textbox", name="Presenter key")
            field.press("ControlOrMeta+v")
            expect(field).to_have_value(own_link)
