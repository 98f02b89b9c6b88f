"""The benchmark's tables and chart, and the page that holds them."""

import os
import platform
from importlib.metadata import version

import numpy as np
import pandas as pd

from common.plotting import GREY, color, marker, new_figure
from common.report import Picture, Report, Table
from docs.refresh import refresh_pages
from docs.results import ROOT


def comparison(rows: pd.DataFrame, title: str = "Every row") -> Table:
    other_peer = ("; peer: " + rows["peer_name"]).where(rows["peer_name"] != "scikit-learn", "")
    table = {
        "job": rows["name"],
        "input": rows["input"] + other_peer,
        "ours, ms": 1000 * rows["ours"],
        "peer, ms": 1000 * rows["peer"],
        "speed-up": rows["peer"] / rows["ours"],
        "quality, ours / peer": [
            f"{row.measure} {row.our_quality:.4g} / {row.peer_quality:.4g}"
            + ("" if row.matches else " (not counted)")
            for row in rows.itertuples()
        ],
        "our MB": rows["megabytes"].round().astype(int),
    }
    return Table(f"{title}; a speed-up below 1 is a loss", table, 2, max_rows=len(rows))


def counted(rows: pd.DataFrame) -> pd.DataFrame:
    kept = rows[rows["matches"] & (rows["peer_name"] == "scikit-learn")]
    stage = np.where(kept["name"].str.contains(r"\.(?!fit$)"), "predict", "fit")
    return kept.assign(speed=kept["peer"] / kept["ours"], stage=stage)


def summary(rows: pd.DataFrame) -> Table:
    def geometric_mean(speeds: pd.Series) -> float:
        return float(np.exp(np.log(speeds).mean()))

    table = [
        {
            "inputs": size,
            "rows": len(group),
            "geometric mean": geometric_mean(group["speed"]),
            "fitting, metrics": geometric_mean(group["speed"][group["stage"] == "fit"]),
            "predicting": geometric_mean(group["speed"][group["stage"] == "predict"]),
            "rows under 1": int((group["speed"] < 1).sum()),
            "under 0.5": int((group["speed"] < 0.5).sum()),
            "worst": group["speed"].min(),
            "most MB": round(group["megabytes"].max()),
        }
        for size, group in counted(rows).groupby("size")
    ]
    return Table("Speed-up over scikit-learn, where the quality matches", table, 2)


def chart(rows: pd.DataFrame) -> Picture:
    rows = counted(rows)
    position, names = pd.factorize(rows["name"].str.partition(".")[0])
    figure, axes = new_figure(2, size=(5.2, 1 + 0.19 * len(names)), sharex=True, sharey=True)
    for ax, size in zip(axes, ["classroom", "large"], strict=True):
        for k, stage in enumerate(["fit", "predict"]):
            chosen = (rows["size"] == size) & (rows["stage"] == stage)
            ax.plot(rows["speed"][chosen], position[chosen], marker(k), color=color(k), label=stage)
        ax.axvline(1, color="black", linewidth=1)
        ax.axvline(2, color=GREY, linewidth=1, linestyle="--")
        ax.set(xscale="log", xlabel="times as fast as scikit-learn", title=f"{size} inputs")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.grid(axis="y", color="0.92")
    axes[0].set(yticks=range(len(names)), yticklabels=names, ylim=(len(names), -1))
    axes[1].legend()
    return Picture("speed", "One mark for each row. Left of the solid line we lose.", figure)


def write_page(rows: pd.DataFrame) -> None:
    packages = ["numpy", "scipy", "pandas", "scikit-learn"]
    setting = (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}, {', '.join(f'{p} {version(p)}' for p in packages)}."
    )
    report = Report([setting, summary(rows), chart(rows), comparison(rows)])
    refresh_pages([ROOT / "docs" / "performance.md"], {"benchmarks": report}, "python -m")
