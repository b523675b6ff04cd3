"""How much and how fast it has warmed: by year, by season, and against the globe."""

from matplotlib.figure import Figure

from ukwarming.errors import CannotFit
from ukwarming.figures import marks, notation, style
from ukwarming.figures.credits import MET_OFFICE
from ukwarming.figures.notation import PER_DECADE, decimal, sentences
from ukwarming.figures.plot import Plot, curve_numbers, estimate_numbers, numbers
from ukwarming.models.design import SEASONS
from ukwarming.reading import globe
from ukwarming.results.findings import SeriesResults, required
from ukwarming.results.whole_run import NO_JOINT_SERIES, Results


def lead(results: Results) -> Plot:
    """The report's opening figure, which is `stations` drawn for the focus."""
    return stations(results.subject)


def stations(series: SeriesResults) -> Plot:
    """Each year, and a smooth curve that ends at the warming so far."""
    info, annual = series.info, required(series.tmean.annual, "it has no complete year")
    warming = series.tmean.warming
    curve = warming.curve if warming else None

    def draw() -> Figure:
        figure = style.canvas(3.1)
        axes = style.panel(figure, right=style.WIDTH - 0.8)
        marks.bars(axes, annual.year + 0.5, annual.adjusted_anomaly)
        if warming and curve:
            marks.band(axes, curve, style.INK)
            level = warming.level.level.value
            text = f"{decimal(level, 1, signed=True)} °C\nin {warming.level.year}"
            marks.end_labels(axes, [(level, text, style.INK)])
        return figure

    unit = f"°C from {info.baseline}"
    drawn = [numbers(info, "annual mean", unit, annual.adjusted_anomaly, year=annual.year)]
    caption = "Each bar is a complete year."
    if curve:
        drawn.append(curve_numbers(info, "smooth curve", unit, curve))
        caption += " The curve is the underlying climate, and the band is its 95% range."
    subtitle = f"Mean temperature in each year, °C from the {info.baseline} average"
    if not info.still_reports:
        subtitle += f". The record ended in {info.end[:4]}"
    return Plot(_rate_title(series), subtitle, caption, draw, drawn, [info])


def joint_series(results: Results) -> Plot:
    """The joint series, beside the Met Office's own."""
    joint = required(results.comparison_series, NO_JOINT_SERIES)
    annual, checked = required(joint.tmean.annual), results.network.reference
    reference = checked.years if checked else None

    def draw() -> Figure:
        figure = style.canvas(2.5)
        axes = style.panel(figure, right=style.WIDTH - 1.05)
        axes.axhline(0, color=style.MUTED, linewidth=0.6)
        labels = [(annual.adjusted_anomaly[-1], "These stations", style.WARM)]
        if reference:
            axes.plot(reference.year, reference.met_office, color=style.PALE_COOL, linewidth=3.2)
            labels.append((reference.met_office[-1], "Met Office", style.COOL))
        marks.broken_line(
            axes, annual.year, annual.adjusted_anomaly, step=1, color=style.WARM, linewidth=1
        )
        marks.end_labels(axes, labels, spacing=0.18)
        return figure

    unit = f"°C from {joint.info.baseline}"
    drawn = [numbers(joint.info, "annual mean", unit, annual.adjusted_anomaly, year=annual.year)]
    caption = "The red line is the joint series."
    if reference:
        name = "the Met Office’s UK series"
        drawn.append(numbers(name, "annual mean", unit, reference.met_office, year=reference.year))
        caption += " The blue is from the Met Office’s far denser network."
        if MET_OFFICE in joint.info.credits:
            caption += " That includes stations used here, so the check is not wholly independent."
    subtitle = f"Annual mean temperature, °C from the {joint.info.baseline} average"
    credits = [MET_OFFICE] if reference else []
    return Plot(_rate_title(joint), subtitle, caption, draw, drawn, [joint.info], credits)


def seasons(results: Results) -> Plot:
    """The rate in each season."""
    info, fits = results.subject.info, required(results.subject.tmean.recent)
    year, found = fits.trend, required(fits.seasons, "it has one value a year")
    rates = {season: required(found.rates[season].estimate) for season in reversed(SEASONS)}

    def draw() -> Figure:
        figure = style.canvas(2.1)
        axes = style.panel(figure, 0.75, style.WIDTH - 0.6, top=0.7, grid="x", whole_x=False)
        marks.intervals(axes, list(rates.values()), [style.WARM] * len(rates))
        marks.row_labels(axes, dict(enumerate(map(str.title, rates))))
        axes.axvline(0, color=style.MUTED, linewidth=0.6)
        axes.axvline(year.rate.value, **style.GUIDE_LINE)
        axes.text(year.rate.value, 3.8, "Whole year", ha="center", va="bottom")
        texts = (decimal(rate.value, signed=True) for rate in rates.values())
        labels = [(row, text, style.WARM) for row, text in enumerate(texts)]
        marks.end_labels(axes, labels, spacing=0.1)
        return figure

    finding = notation.difference_between("the seasons", found.difference_test.p)
    winter = "June to August" if info.southern else "December to February"
    return Plot(
        title=f"{finding.capitalize()} {notation.where(info)}",
        subtitle=f"Rate in each season, {year.years}, {PER_DECADE}, with 95% ranges",
        caption="Each season has a quarter of the data, so its range is wider than the whole "
        f"year’s. Winter is {winter}.",
        draw=draw,
        numbers=[
            estimate_numbers(info, f"rate over {year.years}", PER_DECADE, rate, season=season)
            for season, rate in reversed((rates | {"year": year.rate}).items())
        ],
        series=[info],
    )


def world(results: Results) -> Plot:
    """Each year against global warming, with the line through them and the outlook."""
    link = required(results.focus.world, "no global temperature was given")
    info, years = results.subject.info, required(results.focus.world_years)
    outlook = results.outlook or []
    if not len(years.year):
        raise CannotFit("it has no complete year")
    order = years.global_warming.argsort()

    def draw() -> Figure:
        figure = style.canvas(2.9)
        axes = style.panel(figure, right=style.WIDTH - 0.8, bottom=0.66, ticks=7, whole_x=False)
        axes.plot(years.global_warming, years.anomaly, "o", color=style.GREY, markersize=2.6)
        band = years.low[order], years.high[order]
        marks.ribbon(axes, years.global_warming[order], years.fitted[order], *band, style.INK)
        for row in outlook:
            at, level = row.global_warming, row.level
            axes.plot([at, at], [level.low, level.high], color=style.PALE_WARM, linewidth=2)
            axes.plot(at, level.value, "o", color=style.WARM, markersize=4.5)
            axes.annotate(
                f"{decimal(level.value, 1, signed=True)} °C",
                (at, level.value),
                xytext=(5, 0),
                textcoords="offset points",
                color=style.WARM,
                va="top",
            )
        axes.margins(x=0.02)
        style.label_below(axes, "Global warming (smoothed), °C from 1850–1900")
        return figure

    name = notation.name(info)
    subject = notation.capital(name if link.series == "own" else f"the area around {name}")
    title = f"{subject} has no clear link with global warming"
    if notation.sign(link.per_degree):
        verb = "warmed" if link.per_degree.value > 0 else "cooled"
        size = notation.beside(abs(link.per_degree.value), 0, 1)
        title = f"{subject} {verb} {size} °C for each degree of global warming"
    unit = f"°C from {results.settings.baseline_years if link.series == 'area' else info.baseline}"
    keys = {"year": years.year, "global_warming": years.global_warming}
    drawn = [
        numbers(subject, "annual mean", unit, years.anomaly, **keys),
        numbers(subject, "fitted line", unit, years.fitted, low=years.low, high=years.high, **keys),
    ]
    if link.series == "area" or info.kind == "estimate":
        drawn = [part | {"data": "estimated"} for part in drawn]
    for row in outlook:
        part = estimate_numbers(info, "outlook", unit, row.level, global_warming=row.global_warming)
        drawn.append(part | {"series": drawn[0]["series"], "data": "estimated"})
    return Plot(
        title=title,
        subtitle=f"Mean temperature in each year, {link.start[:4]}–{link.end[:4]}, {unit}",
        caption=sentences(
            "Each grey dot is a year. The line through them is shown with its 95% range.",
            "The red dots extend the line, which assumes that the past link holds."
            if outlook
            else "",
        ),
        draw=draw,
        numbers=drawn,
        series=[info],
        other_credits=[globe.CREDIT],
    )


def _rate_title(series: SeriesResults) -> str:
    name, headline = notation.capital(notation.name(series.info)), series.headline_rate
    if not headline:
        return f"{name}: too short a record for a trend"
    if notation.sign(headline.rate):
        verb = "warmed" if headline.rate.value > 0 else "cooled"
        size = f"{notation.beside(abs(headline.rate.value), 0)} {PER_DECADE}"
        if series.info.kind == "estimate":
            size = f"an estimated {size}"
        title = f"{name} {verb} by {size} over {headline.years}"
    else:
        title = f"{name}: no clear trend over {headline.years}"
    if headline.recorded_differs:
        title += f" ({decimal(headline.recorded, signed=True)} as recorded)"
    return title
