"""The table of results, as Markdown."""

UNITS = {
    "ms": (1000, 2),
    "s": (1, 2),
    "µs": (1e6, 1),
    "/s": (1, 0),
    "KB": (1, 1),
    "MB": (1 / 1024, 0),
    "": (1, 0),
}


class Report:
    def __init__(self):
        self.missed = []

    def section(self, title):
        print(
            f"\n### {title}\n\n| Work | Figure | Baseline | Ratio | Target | |\n|---|--:|--:|--:|--:|---|",
            flush=True,
        )

    def row(self, work, figure, baseline, against, *, most=None, least=None, unit="ms"):
        """`against` names the baseline. The target bounds the ratio; a row with none is for information."""
        scale, digits = UNITS[unit]
        ratio = figure / baseline
        met = (most is None or ratio <= most) and (least is None or ratio >= least)
        target = f"≤ {most:,g}" if most is not None else f"≥ {least:.2g}" if least is not None else ""
        shown = [
            f"{value * scale:,.{digits}f} {unit}".strip().replace(" /s", "/s") for value in (figure, baseline)
        ]
        verdict = "" if not target else "met" if met else "**missed**"
        times = f"{ratio:,.2f}" if ratio >= 0.01 else f"{ratio:.5f}"
        print(
            f"| {work} | {shown[0]} | {shown[1]} ({against}) | {times} | {target} | {verdict} |", flush=True
        )
        if not met:
            self.missed.append(work)
