"""Independence in numbers: the three-variable page, and the editor's check."""

from pathlib import Path

STYLE = f"<style>{Path(__file__).with_name('page.css').read_text('utf-8')}</style>"
