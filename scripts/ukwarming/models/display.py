"""Results as text in a terminal, and as a table in a notebook."""

from dataclasses import fields
from html import escape

from ukwarming.models.estimates import Estimate


class Result:
    """Shows a dataclass of results a field to a line, under its docstring."""

    def _title(self) -> str:
        return str(self.__doc__).format(self=self, unit=getattr(self, "unit", "") or "its own unit")

    def _lines(self) -> list[tuple[str, object]]:
        return [(f.name, getattr(self, f.name)) for f in fields(self) if f.repr]  # type: ignore[arg-type]

    def __repr__(self) -> str:
        lines = (f"  {name:<17} {_text(value)}" for name, value in self._lines())
        return "\n".join([self._title(), *lines])

    def _repr_html_(self) -> str:
        rows = [_row("th", "", "value", "95% interval")]
        for name, value in self._lines():
            shown = value.rounded() if isinstance(value, Estimate) else [_text(value)]
            rows.append(_row("td", name, shown[0], " to ".join(shown[1:])))
        return f"<table><caption>{escape(self._title())}</caption>{''.join(rows)}</table>"


class Estimates(Result, dict[str, Estimate]):
    """Estimates by name, under a title."""

    def __init__(self, title: str, estimates: dict[str, Estimate]) -> None:
        super().__init__(estimates)
        self.title = title

    def _title(self) -> str:
        return self.title

    def _lines(self) -> list[tuple[str, object]]:
        return list(self.items())


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return "–".join(map(str, value))
    return f"{value:z.{3 if abs(value) < 100 else 6}g}" if isinstance(value, float) else str(value)


def _row(tag: str, *cells: str) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
