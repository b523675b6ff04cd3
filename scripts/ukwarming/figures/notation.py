"""How figures and reports write a number and its unit."""

PER_DECADE = "°C a decade"


def decimal(value: float, places: int = 2, signed: bool = False) -> str:
    return f"{value:{'+' if signed and round(value, places) else ''}z.{places}f}".replace("-", "−")
