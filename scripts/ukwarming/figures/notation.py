"""How figures and reports write a number, its unit and its years."""

from ukwarming.tables.rows import Row

PER_DECADE = "°C a decade"


def decimal(value: float, places: int = 2, signed: bool = False) -> str:
    return f"{value:{'+' if signed and round(value, places) else ''}z.{places}f}".replace("-", "−")


def years_of(row: Row) -> str:
    if hasattr(row, "first_year"):
        return f"{row.first_year}–{row.last_year}"
    return f"{row.start[:4]}–{row.end[:4]}"
