"""Any linear model of a series, written as one of statsmodels' formulas.

statsmodels turns the formula into a design matrix, and fits it as the textbook does. The same
matrix then goes through `regression`, whose intervals allow for weather that lasts.
"""

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ukwarming.errors import CannotFit, InputError
from ukwarming.models import design, fit_plot
from ukwarming.models.display import Estimates
from ukwarming.models.regression import FTest, Regression, regress
from ukwarming.models.series import Monthly, mid_time
from ukwarming.models.trend_fit import Labels, TrendFit
from ukwarming.models.trends import MIN_YEARS
from ukwarming.models.user_features import look_up_features
from ukwarming.months import year_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SEASONS_CALL = re.compile(r"(?<![\w.])seasons\(\s*([^()]*?)\s*\)")
USERS_FRAME = 3
"""The `eval_env` at which statsmodels, called by `_build_model`, sees the user's variables."""


@dataclass(frozen=True, repr=False)
class FormulaFit(TrendFit):
    """{self.formula}"""

    formula: str = field(repr=False)
    start: str
    end: str
    n: int
    ols: Any = field(repr=False, compare=False)
    """statsmodels' own result, whose intervals take the months to be independent."""
    data: pd.DataFrame = field(repr=False, compare=False)
    """The user's columns, indexed by the ordinal of each month."""

    @property
    def coefficients(self) -> Estimates:
        """The weight of each column of the design, under statsmodels' name for it."""
        return Estimates("The weight of each feature (t is in years)", super().coefficients)

    def f_test(self, *names: str) -> FTest:
        """Test whether some weights could all be zero.

        A name is one in `coefficients`, or a whole term such as "C(month)" or "seasons(2)".
        """
        expanded = []
        for name in names:
            call = SEASONS_CALL.fullmatch(str(name))
            expanded += _wave_names(call[1]) if call else [name]
        return super().f_test(*expanded)

    def predict(self, index: Labels | pd.DataFrame) -> pd.DataFrame:
        """Give the expected `value` for some months or years, with its `low` and `high`.

        The 95% interval is that of the climate, and leaves out any one month's weather. The
        formula's columns are looked up in the data that were fitted. To supply other values of
        them, give a DataFrame with a row for each month or year.
        """
        if isinstance(index, pd.DataFrame):
            labels, months = self._months_to_predict(index.index)
            table = _with_plain_types(index)
        else:
            labels, months = self._months_to_predict(index)
            table = self.data.reindex(months)
        model = self.regression
        rows = self._design_rows(_with_time(table, months, model.series.step))
        lacking = labels[~np.isfinite(rows).all(axis=1)]
        if len(lacking):
            raise InputError(
                f"the formula has no value for {lacking[0]}; "
                "to predict there, give a DataFrame with the columns that it needs"
            )
        band = model.noise.band(months, rows @ model.coefficients, model.variances(rows))
        return pd.DataFrame({"value": band.y, "low": band.low, "high": band.high}, labels)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each year's observed mean, and its fitted mean with a band.

        It draws on the matplotlib axes `ax`, or on a new pyplot figure, and returns the axes.
        """
        model, series = self.regression, self.regression.series
        # Each feature's usual cycle comes off, or a year that lacks a winter month would look warm.
        cycles = np.array([replace(series, values=x).normals() for x in model.features.values()]).T
        cycle = cycles[series.month] - np.nanmean(cycles, axis=0)
        observed = self._annual_means(series.values - cycle @ model.coefficients)
        rows = pd.DataFrame(model.matrix - cycle).groupby(series.year).mean().loc[observed.index]
        values, variances = rows.to_numpy() @ model.coefficients, model.variances(rows.to_numpy())
        curve = model.noise.band(observed.index.to_numpy() + 0.5, values, variances)
        return fit_plot.draw_fit(ax, self._quantity, observed, curve, self.formula)

    def _design_rows(self, table: pd.DataFrame) -> np.ndarray:
        """The design matrix for new data, with the categories and splines of the fit."""
        from statsmodels.base.model import Results

        # A prediction is the design matrix times the weights, so the identity gives the matrix.
        identity = Results(self.ols.model, np.eye(len(self.regression.features)))
        try:
            return np.asarray(identity.predict(table.reset_index(drop=True)), float)
        except Exception as error:  # A formula is Python code, so it can raise anything.
            reason = _first_line(error.__cause__ or error.__context__ or error)
            raise InputError(f"the formula cannot predict there: {reason}") from None

    def _lines(self) -> list[tuple[str, object]]:
        return [*self.coefficients.items(), *super()._lines(), ("dropped", self.dropped)]


def fit_formula(formula: str, data: pd.DataFrame | pd.Series) -> FormulaFit:
    """Fit any linear model by least squares, with intervals that allow for lasting weather.

    A formula is run as Python code, as it is in statsmodels. It can use your own variables and
    functions. So never pass one that came from someone whom you do not trust.

    Parameters
    ----------
    formula
        The response, a tilde and the terms. Besides the columns of `data`, it can use `year`,
        `month` (1 to 12), `t` (the middle of the month, in years), and `seasons(n)` for n pairs
        of sines and cosines. ``C(x)`` makes categories, ``a:b`` is an interaction, and ``0 +``
        drops the constant.
    data
        A table with a row for each month or year, for at least ten years, such as
        ``station.monthly``. Rows in which the formula lacks a value are left out.

    Returns
    -------
    FormulaFit
        It has `coefficients`, `contrast`, `f_test`, `fitted`, `residuals`, `predict` and `plot`.
        The weight of `t` is per year. `ols` is statsmodels' own result for the same design.

    Raises
    ------
    InputError
        If the formula or the data cannot be used.
    CannotFit
        If the record is too short, or the features are confounded. The message names them.

    Examples
    --------
    >>> fit = fit_formula("tmean ~ t + seasons(1)", station.monthly)
    >>> fit.coefficients["t"].scaled(10)  # °C per decade
    >>> fit.ols.conf_int()  # the textbook's intervals, which are too narrow
    """
    if isinstance(data, pd.Series) and data.name is not None:
        data = data.to_frame()
    if not isinstance(formula, str) or "~" not in formula:
        raise InputError('a formula is text with a tilde, such as "tmean ~ t + seasons(2)"')
    if not isinstance(data, pd.DataFrame):
        raise InputError("data must be a pandas DataFrame, or a Series that has a name")
    # A series of row numbers checks the index, and gives the order that sorts the rows by date.
    row_numbers = Monthly.of(pd.Series(np.arange(len(data)), data.index), "data")
    row_numbers.require_years(MIN_YEARS, "a formula")
    months, step = row_numbers.index, row_numbers.step
    users_columns = _with_plain_types(data.iloc[row_numbers.values.astype(int)])
    users_columns = _without_time(users_columns, months, step)
    table = _with_time(users_columns, months, step)

    expanded = _expand_seasons(formula, step)
    # Told that there is no constant, statsmodels skips a search for one that is slow in a design
    # with too many features. The trial is only used for its matrix.
    trial = _build_model(expanded, table, hasconst=False)
    try:
        regression = _regress(trial, data.attrs)
    except CannotFit:
        # Categories are listed before incomplete rows are dropped, so one may have no rows left.
        table = _with_plain_types(table.loc[trial.data.row_labels])
        regression = _regress(_build_model(expanded, table, hasconst=False), data.attrs)
    start, end = regression.series.span
    return FormulaFit(
        formula=" ".join(formula.split()),
        start=start,
        end=end,
        n=len(regression.series),
        ols=_build_model(expanded, table).fit(),
        data=users_columns.set_axis(months),
        regression=regression,
        dropped=len(data) - len(regression.series),
    )


def _build_model(formula: str, table: pd.DataFrame, **options: Any) -> Any:
    from statsmodels.regression.linear_model import OLS  # It is slow to import.

    try:
        return OLS.from_formula(formula, table, eval_env=USERS_FRAME, **options)
    except Exception as error:  # A formula is Python code, so it can raise anything.
        raise InputError(f"the formula cannot be used: {_first_line(error)}") from None


def _regress(model: Any, attrs: dict) -> Regression:
    """Our regression of a statsmodels model's response on its design matrix."""
    count = model.exog.shape[1]
    if not 0 < count <= design.MAX_FEATURES:
        raise InputError(f"a formula needs 1 to {design.MAX_FEATURES} features, not {count}")
    response = pd.Series(model.endog, model.data.row_labels, name=model.endog_names)
    response.attrs = attrs  # They may carry the errors of an adjustment.
    series = Monthly.of(response, "the response")
    series.require_years(MIN_YEARS, "a formula")
    columns = {
        name: Monthly(series.index, values, step=series.step)
        for name, values in zip(model.exog_names, model.exog.T)
    }
    return regress(series, design.Design().plus(look_up_features, columns))


def _expand_seasons(formula: str, step: int) -> str:
    """Write each `seasons(n)` out as a sum of its sines and cosines, which are columns."""
    if step > 1 and SEASONS_CALL.search(formula):
        raise InputError("seasons() needs monthly data, not annual data")

    def as_sum(call: re.Match) -> str:
        # A term less itself is no term at all, which is what seasons(0) means.
        return "(" + (" + ".join(_wave_names(call[1])) or "t - t") + ")"

    return SEASONS_CALL.sub(as_sum, formula)


def _wave_names(pairs: str) -> list[str]:
    if pairs not in map(str, range(design.MAX_HARMONICS + 1)):
        raise InputError(
            f"seasons() takes a whole number from 0 to {design.MAX_HARMONICS}, written out, "
            f"not {pairs!r}"
        )
    return list(design.harmonics(np.zeros(1), int(pairs)))


def _time_columns(months: np.ndarray, step: int) -> dict[str, np.ndarray]:
    columns = {"year": year_of(months), "t": mid_time(months, step)}
    if step == 1:
        columns["month"] = months % 12 + 1
        columns |= design.harmonics(columns["t"], design.MAX_HARMONICS)
    return columns


def _with_time(table: pd.DataFrame, months: np.ndarray, step: int) -> pd.DataFrame:
    """Add the columns that every formula can use. A user's column of the same name is kept."""
    columns = {name: x for name, x in _time_columns(months, step).items() if name not in table}
    return pd.concat([table, pd.DataFrame(columns, table.index)], axis=1)


def _without_time(table: pd.DataFrame, months: np.ndarray, step: int) -> pd.DataFrame:
    """Drop a user's column that equals one of `_time_columns`, since ours can also predict."""
    columns = _time_columns(months, step).items()
    return table.drop(columns=[n for n, x in columns if np.array_equal(table.get(n), x)])


def _with_plain_types(table: pd.DataFrame) -> pd.DataFrame:
    """Formulas cannot read pandas' nullable numbers, and would fit categories that never occur."""
    table = table.copy()
    for name, dtype in table.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            table[name] = table[name].cat.remove_unused_categories()
        elif isinstance(dtype, pd.api.extensions.ExtensionDtype) and dtype.kind in "iufb":
            table[name] = table[name].to_numpy(float, na_value=np.nan)
    return table


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]
