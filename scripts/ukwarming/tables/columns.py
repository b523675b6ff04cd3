"""The published tables and their columns. docs/outputs.md explains them."""


def _with_bounds(*names: str) -> str:
    return " ".join(f"{name} {name}_low {name}_high" for name in names)


COLUMNS = {
    "stations": "station name nation latitude longitude height start end months estimated_share "
    "estimated_years provisional_months moves closed baseline",
    "trends": "station variable period start end n rate se low high p estimated provisional",
    "acceleration": f"station variable period {_with_bounds('acceleration')} p_quadratic "
    f"{_with_bounds('knot', 'rate_before', 'rate_after', 'change')} p_piecewise detectable_change "
    "deciding_years p_without_them step knot_without_steps p_without_steps evidence verdict",
    "models": f"station period model {_with_bounds('rate_now')} parameters aic bic held_out_error",
    "parameters": "station parameter estimate low high centre_year",
    "cycle": f"station {_with_bounds('amplitude')} peak_date",
    "contrasts": "station period contrast estimate se low high p",
    "sensitivity": "station varied year rate low high p_quadratic knot p_piecewise",
    "autocorrelation": "station lag residuals noise_model",
    "extremes": "station period measure estimate low high first_year last_year",
    "uk_series": "year month stations tmean tmax tmin baseline",
    "weights": "series station weight",
    "reference": "year stations met_office difference",
    "reference_check": "measure first_year last_year stations met_office difference",
    "comparison": "station variable rate difference low high q p against",
    "geography": f"variable term unit estimate low high p {_with_bounds('standardised')}",
    "steps": "station variable year month size low high documented p q rate rate_without_step "
    "common_rate_without_step rate_without_any_step neighbours",
    "impossible_months": "station month reason",
    "left_out": "station analysis variable period reason",
}
