"""A frozen dataclass for each table, whose fields are its columns. docs/outputs.md explains them.

A row that holds arrays stands for a line of the table for each of their elements.
The Snakefile imports this for the tables' names, so it imports nothing heavy.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, TypeAlias, dataclass_transform

if TYPE_CHECKING:
    import numpy as np

    from ukwarming.analysis.verdicts import Verdict
    from ukwarming.models.estimates import Estimate

Array: TypeAlias = "np.ndarray"
Period: TypeAlias = Literal["record", "common"]

# How a field spreads over columns: heading=attribute, where {} is the field's name.
Bounded = Annotated["Estimate", "{}=value low=low high=high"]
Prefixed = Annotated["Estimate", "{}=value {}_low=low {}_high=high"]
WithError = Annotated["Estimate", "{}=value se=se low=low high=high"]
Worded = Annotated[
    "Verdict",
    "deciding_years=deciding_years p_without_them=p_without_them knot_without_steps=knot "
    "p_without_steps=p evidence=evidence {}=text",
]

TABLES: dict[str, type["Row"]] = {}


@dataclass_transform(frozen_default=True)
class Row:
    """`class Trend(Row, table="trends")` is a frozen dataclass, published as trends.csv."""

    table: ClassVar[str]

    def __init_subclass__(cls, table: str = "") -> None:
        dataclass(frozen=True, eq=False)(cls)
        cls.table = table
        if table:
            TABLES[table] = cls


class About(Row):
    """What the figures and reports need to know of a series."""

    station: str
    name: str
    kind: Literal["station", "region", "reanalysis", "joint", "estimate"]
    start: str
    end: str
    baseline: str
    simulated: bool
    credits: tuple[str, ...]
    note: str = ""
    southern: bool = False
    """Whether its winter is June to August."""

    @property
    def years(self) -> str:
        return f"{self.start[:4]}–{self.end[:4]}"


class Site(Row, table="stations"):
    station: str
    name: str
    nation: str | None
    latitude: float | None
    longitude: float | None
    height: float | None
    start: str
    end: str
    months: int
    estimated_share: float
    estimated_years: str
    provisional_months: int
    moves: str
    closed: bool
    baseline: str


class Trend(Row, table="trends"):
    station: str
    variable: str
    period: Period
    start: str
    end: str
    n: int
    rate: WithError
    p: float
    estimated: int | None
    provisional: int | None
    unit: str

    @property
    def years(self) -> str:
        return f"{self.start[:4]}–{self.end[:4]}"


class AdjustedTrend(Trend, table="adjusted/trends"):
    pass


class Bend(Row):
    """The tests of a change in rate, before their verdict."""

    station: str
    variable: str
    period: Period
    acceleration: Prefixed
    p_quadratic: float
    knot: int
    knot_low: int
    knot_high: int
    rate_before: Prefixed
    rate_after: Prefixed
    change: Prefixed
    p_piecewise: float
    detectable_change: float


class Acceleration(Bend, table="acceleration"):
    verdict: Worded


class AdjustedAcceleration(Acceleration, table="adjusted/acceleration"):
    pass


class Area(Row, table="area"):
    station: str
    start: str
    end: str
    level: Prefixed
    baseline: str
    knot: int
    knot_low: int
    knot_high: int
    rate_before: Prefixed
    rate_after: Prefixed
    p_piecewise: float
    verdict: Annotated["Verdict", "evidence=evidence {}=text"]


class Level(Row, table="levels"):
    station: str
    variable: str
    year: int
    level: Bounded
    last_ten_years: float
    baseline: str


class Annual(Row, table="annual"):
    station: str
    variable: str
    year: Array
    value: Array
    anomaly: Array
    adjusted_anomaly: Array
    rank: Array
    adjusted_rank: Array
    provisional: Array


class Latest(Row, table="latest"):
    station: str
    variable: str
    span: Literal["month", "season", "year"]
    name: str
    end: str
    value: float
    anomaly: float
    adjusted_anomaly: float
    rank: int
    adjusted_rank: int
    out_of: int
    record: str
    record_anomaly: float
    provisional: bool
    estimated: bool
    ties: int


class Model(Row, table="models"):
    station: str
    period: Period
    model: Literal["linear", "quadratic", "piecewise"]
    rate_now: Prefixed
    parameters: int
    aic: float
    bic: float
    held_out_error: float


class Parameter(Row, table="parameters"):
    station: str
    parameter: str
    estimate: Bounded
    centre_year: int


class Cycle(Row, table="cycle"):
    station: str
    amplitude: Prefixed
    peak_date: str


class Contrast(Row, table="contrasts"):
    station: str
    period: Period
    contrast: str
    estimate: WithError | None
    p: float
    unit: str


class Sensitivity(Row, table="sensitivity"):
    station: str
    varied: Literal["start", "end", "without_estimated", "without_provisional"]
    year: int | None
    rate: Bounded
    p_quadratic: float | None = None
    knot: int | None = None
    p_piecewise: float | None = None


class Autocorrelation(Row, table="autocorrelation"):
    station: str
    lag: Array
    residuals: Array
    noise_model: Array


class FittedMonths(Row, table="residuals"):
    station: str
    year: Array
    month: Array
    value: Array
    fitted: Array
    trend: Array
    noise_sd: Array
    normal_quantile: Array

    @property
    def time(self) -> Array:
        return self.year + (self.month - 0.5) / 12


class WarmMonths(Row, table="warm_months"):
    station: str
    year: Array
    month: Array
    very_warm: Array


class Count(Row, table="counts"):
    station: str
    measure: Literal["frost_days", "hot_days"]
    year: Array
    days: Array


CurveName: TypeAlias = Literal[
    "smooth", "linear", "quadratic", "piecewise", "frost_days", "hot_days"
]


class Curve(Row, table="curves"):
    station: str
    curve: CurveName
    time: Array
    value: Array
    low: Array
    high: Array


Measure: TypeAlias = Literal[
    "frost_change_percent",
    "frost_days_then",
    "frost_days_now",
    "warm_month_share",
    "warm_month_probability_then",
    "warm_month_probability_now",
    "warm_month_odds_ratio",
    "hot_days_then",
    "hot_days_now",
    "hot_day_odds_ratio",
]


class Extreme(Row, table="extremes"):
    station: str
    period: Period
    measure: Measure
    estimate: Bounded
    first_year: int
    last_year: int

    @property
    def years(self) -> str:
        return f"{self.first_year}–{self.last_year}"


class UkSeries(Row, table="uk_series"):
    year: Array
    month: Array
    stations: Array
    tmean: Array
    tmax: Array
    tmin: Array
    baseline: str


class Weight(Row, table="weights"):
    series: str
    station: str
    weight: float


class Reference(Row, table="reference"):
    year: Array
    stations: Array
    met_office: Array
    difference: Array


class ReferenceCheck(Row, table="reference_check"):
    measure: Literal["sd_of_annual_differences", "recent_mean", "rate"]
    first_year: int
    last_year: int
    stations: float
    met_office: float
    difference: float

    @property
    def years(self) -> str:
        return f"{self.first_year}–{self.last_year}"


class Comparison(Row, table="comparison"):
    station: str
    variable: str
    rate: float
    difference: Bounded
    q: float
    p: float
    against: str
    against_rate: float


class Geography(Row, table="geography"):
    variable: str
    term: str
    unit: str
    estimate: Bounded | None
    p: float
    standardised: Prefixed | None = None


class Step(Row, table="steps"):
    station: str
    variable: str
    year: int
    month: int
    size: Bounded
    documented: bool
    p: float
    q: float
    rate: float | None
    rate_without_step: float | None
    common_rate_without_step: float | None
    rate_without_any_step: float | None
    neighbours: str
    probability: float


class Adjustment(Row, table="adjustments"):
    station: str
    variable: str
    year: Array
    adjustment: Array
    low: Array
    high: Array


class Town(Row, table="towns"):
    town: str
    name: str
    nation: str
    latitude: float
    longitude: float
    population: int
    first_year: int
    year: int
    rate: Prefixed
    level: Prefixed
    stations: str


class MapCells(Row, table="map"):
    latitude: Array
    longitude: Array
    rate: Array
    level: Array
    rate_se: Array
    level_se: Array
    rate_interpolation_se: Array
    level_interpolation_se: Array
    first_year: int
    year: int


class Position(Row):
    """Where the focus is, when it is a town or a position and so has no `Site`."""

    station: str
    latitude: float
    longitude: float


class ImpossibleMonth(Row, table="impossible_months"):
    station: str
    month: str
    reason: str


class LeftOut(Row, table="left_out"):
    station: str
    analysis: str
    variable: str
    period: str
    reason: str
