import matplotlib

matplotlib.use("Agg")
import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv(snakemake.input[0])
fig, ax = plt.subplots(figsize=(8, 4.5))
ax.plot(df.year, df.t, ".", color="grey")
for m in ("linear", "quadratic", "hinge"):
    ax.plot(df.year, df[m], label=m)
ax.set(title=snakemake.wildcards.s, xlabel="Year", ylabel="Mean temperature (°C)")
ax.legend()
fig.savefig(snakemake.output[0], dpi=100)
