"""Run a Lark grammar, calling a reader's method for each rule as soon as the rule is complete.

No tree is built, so a reader can refuse input at the first place where it passes a limit.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any, ClassVar

from graphs.errors import GraphError, quote
from graphs.formats.draft import Draft
from graphs.names import BARE_NAME

if TYPE_CHECKING:
    from lark import Lark

MAX_PARTS = 400_000  # far more than the largest graph allowed needs

_reader: ContextVar["Reader"] = ContextVar("reader")


class Reader:
    """Subclasses name a .lark file beside this one, and have a method for each of its rules."""

    grammar: ClassVar[str]
    advice: ClassVar[str]  # follows a syntax error

    def __init__(self) -> None:
        self.draft = Draft()
        self.parts = 0

    def run(self, text: str) -> Any:
        from lark import UnexpectedCharacters, UnexpectedToken

        previous = _reader.set(self)
        try:
            return _parser(type(self)).parse(text)
        except UnexpectedCharacters as error:
            raise self._syntax_error(text, error.pos_in_stream or 0) from None
        except UnexpectedToken as error:
            at_end = error.token.type == "$END"
            position = len(text.rstrip()) if at_end else error.token.start_pos
            raise self._syntax_error(text, position) from None
        finally:
            _reader.reset(previous)

    def hint(self, before: str, after: str) -> str:
        """Advice on a syntax error, from the text of its line on either side."""
        return self.advice

    def _syntax_error(self, text: str, position: int) -> GraphError:
        before = text[:position].rpartition("\n")[2][-200:]
        after = text[position : position + 200].partition("\n")[0]
        if after.strip():
            where = f" after {quote(before.strip()[-30:])}" if before.strip() else ""
            problem = f"Did not expect {quote(after.split()[0])}{where}."
        else:
            problem = f"Something is missing after {quote(before.strip()[-30:])}."
        line = text.count("\n", 0, position) + 1
        return GraphError(f"{problem} {self.hint(before, after)}", line)


class _Callbacks:
    """Lark binds its callbacks once; these pass each call on to this thread's reader."""

    def __init__(self, kind: type[Reader]) -> None:
        self._kind = kind

    def __getattr__(self, rule: str) -> Callable[[list[Any]], Any]:
        method = getattr(self._kind, f"on_{rule}")

        def call(children: list[Any]) -> Any:
            reader = _reader.get()
            reader.parts += 1
            if reader.parts > MAX_PARTS:
                raise GraphError(f"The input is over the limit of {MAX_PARTS:,} names and parts.")
            return method(reader, *children)

        return call


@cache
def _parser(kind: type[Reader]) -> "Lark":
    from lark import Lark

    source = files("graphs.formats").joinpath(kind.grammar).read_text(encoding="utf-8")
    return Lark(
        source.replace("<bare name>", BARE_NAME), parser="lalr", transformer=_Callbacks(kind)
    )
