"""Where the headings of a user's table are, what each column holds, and in what unit.

A heading that the setting `columns` names comes first, and then the usual headings. The words
around the table can change the meaning of only a vague heading, such as Temp.
"""

import json
import re
from typing import NamedTuple

from ukwarming.errors import InputError
from ukwarming.reading import dates
from ukwarming.reading.headings import (
    DATE_ROLES,
    PLACE_ROLES,
    Hints,
    has_mean,
    interpret,
    subject,
    unit_in_heading,
    unit_in_title,
)
from ukwarming.reading.rows import month_columns
from ukwarming.reading.table import SPACES, Column, Table, separator_of, split
from ukwarming.reading.text import NotARecord, Sheet
from ukwarming.reading.units import CELSIUS, QUANTITIES, Unit, starts_with_number, unit_in, units_in
from ukwarming.variables import RAIN, SUN, TEMPERATURES, VARIABLES

_NEEDED = "a date (or a year and month), and tmax and tmin (or tmean)"
_SUMMARY_COLUMN = re.compile(r"(?i)(ann|year|mean|av|tot|win|spr|sum|aut).*")
_SAYS_ONLY_TEMPERATURE = re.compile(r"(?i)temp(erature)?\W*(deg)?\W*[cf]?\W*")
_SAYS_ONLY_MAX_MIN_OR_MEAN = re.compile(r"(?i)((max|min)(imum)?|mean|average|\W)+")
_LIKELY_HEADINGS = {"tmax": r"(?i)max|^tx|^hi", "tmin": r"(?i)min(?!ute)|^tn|^lo(w|\b)"}
"""These only fill in the suggestion in a refusal. No column is read on their evidence."""


class _Score(NamedTuple):
    """How much a line looks like headings. Scores are compared by these fields, in order."""

    named_headings: int = 0
    has_date_and_variable: bool = False
    roles: int = 0
    is_delimited: bool = False
    """Prose is not."""


def find_table(sheet: Sheet, hints: Hints) -> Table:
    """The table under the line that is most like a line of headings."""
    lines = [line if re.search(r'[^\s,;|"]', line) else "" for line in sheet.top]
    best, best_score = None, _Score()
    rows_since_best = 0
    for at, line in enumerate(lines):
        if _is_row_of_data(line):
            rows_since_best += 1
            if rows_since_best > 3 and best_score.has_date_and_variable:
                break
        elif line:
            table = _table_under(sheet, at, lines)
            score = _score(table, hints)
            if score > best_score:
                best, best_score, rows_since_best = table, score, 0
    if best and (best_score.named_headings or best_score.roles > 1):
        return best
    # No heading is known, but a refusal can show the line that stands where headings would.
    first_row = next((at for at, line in enumerate(lines) if _is_row_of_data(line)), 0)
    for at in range(first_row - 1, -1, -1):
        table = _table_under(sheet, at, lines)
        if 1 < len(table.headings) == len(split(lines[first_row], table.separator)):
            return table
    if best and best.separator != SPACES:
        return best
    if not any(lines):
        raise NotARecord("it is empty, with no observations")
    start = sheet.words.strip().partition("\n")[0][:80]
    if starts_with_number(start):
        raise NotARecord(
            f"its rows have no headings: it starts {start!r}. Add a line above them that names "
            f"each column, with {_NEEDED}"
        )
    raise NotARecord(f"it has no line of column headings. It starts {start!r}; needed: {_NEEDED}")


def _is_row_of_data(line: str) -> bool:
    """Whether a line has two numbers or dates, which make up a third of its cells or more."""
    cells = [cell for cell in split(line, separator_of(line)) if cell]
    numbers = sum(starts_with_number(cell) or bool(re.search(r"\b\d{4}$", cell)) for cell in cells)
    is_headings = numbers < len(cells) and any(interpret(cell).role in DATE_ROLES for cell in cells)
    return numbers >= 2 and 3 * numbers >= len(cells) and not is_headings


def _table_under(sheet: Sheet, at: int, lines: list[str]) -> Table:
    """A delimiter must split a row of data too, since headings may hold a comma of their own."""
    row = next(filter(_is_row_of_data, lines[at + 1 : at + 6]), lines[at])
    separator = separator_of(row, headings=lines[at])
    return Table(sheet, at + 1, separator, split(lines[at], separator))


def _score(table: Table, hints: Hints) -> _Score:
    named = hints.positions(table.headings)
    roles = {interpret(cell).role for cell in table.headings if not cell[:1].isdigit()} - {""}
    roles |= named.keys()
    is_delimited = table.separator != SPACES
    if month_columns(table.headings):
        return _Score(len(named), True, 12 + len(roles), is_delimited)
    is_complete = bool(roles & set(DATE_ROLES) and roles & VARIABLES.keys())
    # One named word is too little in a line of prose, such as a key to the headings.
    named_count = len(named) if len(roles) > 1 or is_delimited else 0
    return _Score(named_count, is_complete, len(roles), is_delimited)


def columns_by_date(table: Table, hints: Hints) -> dict[str, Column]:
    """The columns of a table with a row for each day, month or year. The rest are noted."""
    positions, named = _positions(table, hints)
    if not named & set(TEMPERATURES):
        _heed_title(table, positions)
    # A spare part of the date loses nothing, but a spare column headed mm is likely to be rain.
    date_parts = {
        at
        for at, heading in enumerate(table.headings)
        if interpret(heading).role in DATE_ROLES and heading != "mm"
    }
    _choose_date_columns(table, positions, named)
    if not (positions.keys() & set(DATE_ROLES) and positions.keys() & VARIABLES.keys()):
        raise NotARecord(describe_missing(table, positions, hints))
    understood = {*positions.values(), *date_parts}
    positions.pop("status", None)  # Its words are searched for in the whole row.
    columns = {role: _column(table, role, at, hints) for role, at in positions.items()}
    _drop_totals_of_unknown_unit(table, columns)
    _note_unread(table, understood)
    return columns


def columns_beside_months(table: Table, hints: Hints) -> dict[str, Column]:
    """The columns that say whose rows they are, in a table with a column for each month."""
    for at, heading in enumerate(table.headings):
        names_variables = heading.lower() in ("parameter", "element", "variable")
        if names_variables and len(set(table.sample(at))) > 1:
            raise NotARecord(
                f"its rows hold several variables, which the column {heading!r} tells apart. Save "
                "each in a file of its own, with a title such as 'Mean temperature (°C)'"
            )
    positions, _ = _positions(table, hints, (*PLACE_ROLES, "place"))
    months = month_columns(table.headings)
    summaries = [at for at, text in enumerate(table.headings) if _SUMMARY_COLUMN.fullmatch(text)]
    _note_unread(table, {*positions.values(), *months, months[0] - 1, *summaries})
    return {role: _column(table, role, at, hints) for role, at in positions.items()}


def variable_of_months(table: Table, hints: Hints) -> tuple[str, Unit | None]:
    """What the twelve columns of months hold, and its unit. The variable is empty if unknown.

    The user may say so by naming January's heading. Otherwise the nearest words that speak of a
    variable decide.
    """
    sheet, january = table.sheet, month_columns(table.headings)[0]
    titles = [*_variables_in_first_row(table), " ".join(table.headings[:2]), *table.preamble[::-1]]
    titles += [sheet.title, sheet.path.stem]
    subjects = [(subject(title), title) for title in titles if subject(title)]
    variable, title = subjects[0] if subjects else ("", "")
    # Under the title "Temperatures in °C", a worksheet called Max is of maxima.
    if variable == "tmean" and not re.search(r"(?i)mean|average", title):
        variable = next((name for name, _ in subjects if name in ("tmax", "tmin")), variable)
    for role, at in hints.positions(table.headings).items():
        if at == january and role in VARIABLES:
            hints.roles_found.add(role)
            variable = role if variable in ("", "other", "tmean") else variable
    if variable == "other":
        raise _not_air_temperature(title, {"tmean": table.headings[january]})
    quantity = variable or "tmean"
    unit = unit_in_title(" ".join([*titles, *table.headings]), quantity)
    return variable, unit or hints.units.get(quantity)


def columns_setting(headings: dict[str, str]) -> str:
    """The setting as text that can be copied into a config file or a Python call."""
    return f"columns: {json.dumps(headings, ensure_ascii=False)}"


def describe_headings(table: Table) -> str:
    """A sentence, without its full stop, that shows which line was taken for the headings."""
    line = table.sheet.first_line + table.start - 1
    return f"Its headings, on line {line}, are {', '.join(filter(None, table.headings))[:300]}"


def describe_missing(table: Table, positions: dict[str, int], hints: Hints) -> str:
    """A refusal that shows the headings, what they lack, and a setting that would supply it."""
    headings = table.headings
    spare = [at for at, text in enumerate(headings) if text and at not in positions.values()]
    suggested = {role: headings[at] for role, at in hints.positions(headings).items()}
    lacks = []
    if not positions.keys() & set(DATE_ROLES):
        lacks.append("a column of whole dates")
        dated = [at for at in spare if any(map(dates.is_date, table.sample(at)[:3]))]
        suggested["date"] = headings[dated[0]] if dated else "HEADING"
    if not has_mean(positions):
        absent = [role for role in _LIKELY_HEADINGS if role not in positions]
        lacks.append("a temperature column" if len(absent) == 2 else f"a column of {absent[0]}")
        likely = {
            role: next((headings[at] for at in spare if re.search(pattern, headings[at])), None)
            for role, pattern in _LIKELY_HEADINGS.items()
            if role in absent
        }
        if any(likely.values()) or len(absent) == 1:
            suggested |= {role: heading or "HEADING" for role, heading in likely.items()}
        else:
            suggested["tmean"] = "HEADING"
    message = (
        f"it lacks {' and '.join(lacks)}. {describe_headings(table)}; "
        "needed: tmax and tmin, or tmean, and a date. "
    )
    if {"hour", "hr"} & {heading.lower() for heading in headings}:
        first_dates = table.sample(positions["date"])[:3] if "date" in positions else []
        if len(set(first_dates)) == 1:
            message += "Its rows also seem to be hourly, and must first be made into days. "
    held = [name for name in VARIABLES if name in positions]
    if held and not has_mean(positions):
        message += (
            f"It holds only {' and '.join(held)}. If another file has the rest, name the two like "
            f"site_{held[0]}.csv and site_{absent[0]}.csv, and read their folder. "
        )
    for heading in headings:
        if interpret(heading).doubt and interpret(heading).role in TEMPERATURES:
            message += f"In {heading!r}, {interpret(heading).doubt!r} is not a unit that is known. "
    for role, heading in hints.headings.items():
        if heading and role not in hints.positions(headings):
            message += f"None of them is {heading!r}, which columns gives for {role}. "
    return f"{message}Name the right ones in a setting such as {columns_setting(suggested)}"


def _positions(
    table: Table, hints: Hints, wanted: tuple[str, ...] | None = None
) -> tuple[dict[str, int], set[str]]:
    """Each role's position, and the roles that the user named."""
    named = hints.positions(table.headings)
    named = {role: at for role, at in named.items() if not wanted or role in wanted}
    hints.roles_found.update(named)
    lowered = [heading.lower() for heading in table.headings]
    candidates: dict[str, list[int]] = {}
    for at, heading in enumerate(table.headings):
        role, _, doubt = interpret(heading)
        if lowered[at] == "station" and "name" in lowered:
            role = "station_id"
        is_ruled_out = role in named or hints.headings.get(role) == "" or at in named.values()
        if role and not doubt and not is_ruled_out and (not wanted or role in wanted):
            candidates.setdefault(role, []).append(at)
    if "place" in candidates:  # A column such as ID may only number the rows.
        cells = table.sample(candidates["place"][0])
        if 2 * len(set(cells)) > len(cells):
            del candidates["place"]
    recognised = {role: _best_column(table, role, found) for role, found in candidates.items()}
    return recognised | named, set(named)


def _best_column(table: Table, role: str, positions: list[int]) -> int:
    """One of the columns whose headings give the same role."""
    if len(positions) == 1:
        return positions[0]
    if role in (*TEMPERATURES, "year", "station"):
        first, second = (table.headings[at] for at in positions[:2])
        advice = f"Choose one with the setting {columns_setting({role: first})}"
        raise InputError(
            f"columns {first!r} and {second!r} could both be {role}. "
            + (advice if first != second else "Rename one")
        )
    if role == "date":  # One of them may be the time of day.
        return max(positions, key=lambda at: table.headings[at].lower() != "time")
    return max(positions, key=lambda at: len(table.sample(at)))


def _choose_date_columns(table: Table, positions: dict[str, int], named: set[str]) -> None:
    """Keep the columns that give each row's date. A single one takes the role "date"."""
    timing = {role: positions.pop(role) for role in DATE_ROLES if role in positions}
    if "date" in named and "year" not in named:
        positions["date"] = timing["date"]
    elif "year" in timing and "month" in timing and "day_of_year" not in named:
        if "day" in timing or "day_of_year" not in timing:
            timing.pop("day_of_year", None)
        positions |= timing
    elif "year" in timing and "day_of_year" in timing:
        positions |= {"year": timing["year"], "day_of_year": timing["day_of_year"]}
    elif timing:
        # A column headed Year, Month or Day may hold whole dates, and one headed Time may not.
        def merit(role: str) -> tuple[bool, bool]:
            at = timing[role]
            has_dates = len(timing) > 1 and any(map(dates.is_date, table.sample(at)[:3]))
            return has_dates, table.headings[at].lower() != "time"

        in_order = [role for role in ("date", "month", "year", "day") if role in timing]
        if in_order:
            positions["date"] = timing[max(in_order, key=merit)]
    elif table.headings and not table.headings[0]:  # This is how pandas and R write an index.
        positions["date"] = 0


def _column(table: Table, role: str, position: int, hints: Hints) -> Column:
    """A column with its unit: from its heading, the words around the table, or the setting."""
    if role not in QUANTITIES:
        return Column(position)
    heading = table.headings[position]
    known = interpret(heading)
    is_usual = known.role == role and not known.doubt
    unit = known.unit if is_usual else unit_in_heading(heading, role)
    return Column(
        position, role, unit or _unit_near(table, role, position) or hints.units.get(role)
    )


def _unit_near(table: Table, quantity: str, position: int) -> Unit | None:
    """The unit in a row under the headings, or else in the title, a footnote or a unit column."""
    below = [cell for cell in table.first_row if cell]
    has_numbers = any(re.match(r"-?[1-9]", cell) for cell in below)
    labels = [cell for cell in below if len(cell) < 25]  # A longer cell is a sentence.
    with_units = [cell for cell in labels if any(unit_in(cell, name) for name in VARIABLES)]
    if with_units and not has_numbers and 2 * len(with_units) >= len(below):
        # Between spaces, the units of a row with blanks do not stay under their headings.
        is_aligned = table.separator != SPACES or len(below) == len(table.headings)
        under = table.first_row[position : position + 1] if is_aligned else []
        units = units_in(" ".join(under), quantity)
        if not units and quantity in VARIABLES:
            units = list({unit for cell in below for unit in units_in(cell, quantity)})
        if len(units) > 1:
            raise InputError(
                "the row under its headings gives several units; put each in its heading"
            )
        if units:
            return units[0]
    last_lines = range(max(table.start, table.stop - 5), table.stop)
    endings = (" ".join(table.cells(at)) for at in last_lines)
    footnotes = [line for line in endings if not re.search(r"\d[.,]\d", line)]
    notes = [*table.preamble, *footnotes]
    for heading, cell in zip(table.headings, table.first_row):
        if heading.lower() in ("unit", "units"):
            notes.append(f"({cell})")
    return unit_in_title(" ".join(notes), quantity)


def _drop_totals_of_unknown_unit(table: Table, columns: dict[str, Column]) -> None:
    """Beside °F, rain may be in inches. Beside tenths, rain and sunshine may be in tenths."""
    stated = [columns[name].unit for name in TEMPERATURES if name in columns]
    unit = next((unit for unit in stated if unit and unit != CELSIUS), None)
    if not unit:
        return
    doubtful = {RAIN.name: "in"}
    if unit.parts > 1:
        doubtful = {RAIN.name: "'0.1 mm'", SUN.name: "'0.1 hours'"}
    for name, example in doubtful.items():
        if name in columns and not columns[name].unit:
            heading = table.headings[columns.pop(name).position]
            table.sheet.unread.append(
                f"the column {heading!r}, which has no unit beside temperatures in {unit}. Give "
                f"its unit with a setting such as units: {{{name}: {example}}}"
            )


def _note_unread(table: Table, read: set[int]) -> None:
    unread = [text for at, text in enumerate(table.headings) if text and at not in read]
    if unread:
        listed = ", ".join(repr(heading[:60]) for heading in dict.fromkeys(unread))
        noun = "column" if len(unread) == 1 else "columns"
        table.sheet.unread.append(
            f"the {noun} {listed}. The setting columns can say what one holds"
        )


def _heed_title(table: Table, positions: dict[str, int]) -> None:
    """A vague heading, such as Temp or Max, means what the words around it say."""
    roles = [name for name in TEMPERATURES if name in positions]
    headings = " ".join(table.headings[positions[name]] for name in roles)
    title = " ".join([*table.preamble[-2:], *_variables_in_first_row(table)])
    is_something_else = False
    if _SAYS_ONLY_TEMPERATURE.fullmatch(headings):
        is_something_else = bool(re.search(r"(?i)\b(soil|sea|sea.surface|dew.?point) temp", title))
        said = subject(f"{title} {table.sheet.title} {table.sheet.path.stem}")
        if said in ("tmax", "tmin") and not is_something_else:
            positions[said] = positions.pop("tmean")
    elif _SAYS_ONLY_MAX_MIN_OR_MEAN.fullmatch(headings):
        speaks_of_other = subject(title) not in ("", *TEMPERATURES, *positions)
        is_something_else = speaks_of_other and not re.search("(?i)temp|°", title)
    if is_something_else:
        raise _not_air_temperature(title, {role: table.headings[positions[role]] for role in roles})


def _not_air_temperature(title: str, headings: dict[str, str]) -> NotARecord:
    return NotARecord(
        f"it holds no air temperatures, to judge by {title[:80]!r}. If it does, say so with "
        f"the setting {columns_setting(headings)}"
    )


def _variables_in_first_row(table: Table) -> list[str]:
    """These are a second row of headings, or a column that names each row's variable."""
    return [cell for cell in table.first_row if interpret(cell).role in VARIABLES]
