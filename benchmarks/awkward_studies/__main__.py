import argparse
from dataclasses import astuple

from benchmarks import awkward_studies
from benchmarks.awkward_studies.tally import tally
from benchmarks.awkward_studies.worlds import KINDS

parser = argparse.ArgumentParser(description=awkward_studies.__doc__)
parser.add_argument("--only", default="", help="run the kinds whose name holds this text")
parser.add_argument("--studies", type=int, default=100, help="of each kind, sound and unsound")
options = parser.parse_args()
print("| Kind of study | Unsound, yet passed | Sound, yet failed | Sound, and passed | Asked |")
print("|---|---:|---:|---:|---:|")
for name in KINDS:
    if options.only.lower() in name.lower():
        print(f"| {name} | {' | '.join(map(str, astuple(tally(name, options.studies))))} |", flush=True)
