import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv(snakemake.input[0])
x, y = (df.year.to_numpy() - 2000) / 10, df.t.to_numpy()


def ols(*cols):
    return sm.OLS(y, sm.add_constant(np.column_stack(cols)))


k = min(x[10:-10], key=lambda k: ols(x, np.maximum(x - k, 0)).fit().ssr)
rows = []
for name, m in {
    "linear": ols(x),
    "quadratic": ols(x, x**2),
    "hinge": ols(x, np.maximum(x - k, 0)),
}.items():
    r = m.fit(cov_type="HAC", cov_kwds={"maxlags": 4})
    rows.append(dict(station=snakemake.wildcards.s, model=name, coef=r.params[-1], se=r.bse[-1]))
    df[name] = r.fittedvalues
pd.DataFrame(rows).to_csv(snakemake.output.fit, index=False)
df.to_csv(snakemake.output.curves, index=False)
