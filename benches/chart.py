"""Draws the README's chart: python3 benches/chart.py < docs/benchmarks.md > docs/speed.svg"""

import sys

ONE, TWO = "decode_into, hadoop, large", "decode_into on 2 threads, hadoop, 64 MiB"
LEFT, SCALE, ROW = 230, 100, 30

lines = [[cell.strip(" *") for cell in line.split("|")[1:-1]] for line in sys.stdin if line.startswith("|")]
rows = {line[0]: dict(zip(lines[0], line)) for line in reversed(lines)}
ours = float(rows[ONE]["mean"])
bars = [
    ("snap", 1.0, "#8b949e"),
    ("C++ Snappy, tuned", ours / float(rows[ONE]["times C++"]), "#8b949e"),
    ("hadoop-snappy", ours, "#2f81f7"),
    ("hadoop-snappy, 2 threads", float(rows[TWO]["mean"]), "#2f81f7"),
]

print(f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{ROW * len(bars) + 50}" font-family="sans-serif" font-size="15">')
print('<rect width="100%" height="100%" rx="6" fill="white"/>')
print('<text x="14" y="24" font-weight="bold">Decoding Hadoop files, times the speed of snap</text>')
for index, (name, ratio, colour) in enumerate(bars):
    top, width = 40 + ROW * index, round(ratio * SCALE)
    print(f'<text x="{LEFT - 10}" y="{top + 16}" text-anchor="end">{name}</text>')
    print(f'<rect x="{LEFT}" y="{top}" width="{width}" height="22" fill="{colour}"/>')
    print(f'<text x="{LEFT + width + 8}" y="{top + 16}">{ratio:.1f}</text>')
print("</svg>")
