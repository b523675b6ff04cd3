import re

import pandas as pd

ROW = re.compile(r"\s*(\d{4})\s+(\d{1,2})\s+(-?\d+\.?\d*)\S*\s+(-?\d+\.?\d*)")
rows = [m.groups() for l in open(snakemake.input[0], errors="replace") if (m := ROW.match(l))]
df = pd.DataFrame(rows, columns=["year", "month", "tmax", "tmin"]).astype(float)
df["t"] = (df.tmax + df.tmin) / 2
g = df.groupby("year").t.agg(["mean", "count"])
g.loc[g["count"] == 12, "mean"].rename("t").to_csv(snakemake.output[0])
