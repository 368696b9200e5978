"""Practice: the sets of questions, the score, the printed sheet and the views of the page."""

from pathlib import Path

STYLE = f"<style>{Path(__file__).with_name('page.css').read_text('utf-8')}</style>"
