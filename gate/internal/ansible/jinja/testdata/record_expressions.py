#!/usr/bin/env python3
"""Asks two releases of Ansible for the value of each expression in expressions.jsonl, and rewrites that file.

To add a case, append a line {"expression": "..."} and run this in its folder, with the ansible-playbook of 2.20 and
that of 2.16 as arguments. Both need the collections ansible.utils and community.general, and the Python packages
netaddr and jmespath. "unknown" lists the releases for which the gate gives up, and is kept as it is.
"""
import base64
import concurrent.futures
import json
import re
import subprocess
import sys
import tempfile

with open("expressions.jsonl", encoding="utf-8") as table:
    cases = [json.loads(line) for line in table]
with open("variables.json", encoding="utf-8") as file:
    variables = json.load(file)


def answers(program):
    """Gives a list with the value for each case, or an empty list where it fails."""
    probes = [f"ANSWER {i} {{{{ [{case['expression']}] | to_json | b64encode }}}}" for i, case in enumerate(cases)]
    tasks = [{"debug": {"msg": probe}, "ignore_errors": True} for probe in probes]
    with tempfile.NamedTemporaryFile("w", suffix=".json", encoding="utf-8") as play:
        json.dump([{"hosts": "localhost", "connection": "local", "gather_facts": False, "vars": variables, "tasks": tasks}], play)
        play.flush()
        run = subprocess.run([program, play.name], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    found = dict(re.findall(r'"msg": "ANSWER (\d+) ([\w+/=]+)"', run.stdout))
    return [json.loads(base64.b64decode(found[str(i)])) if str(i) in found else [] for i in range(len(cases))]


with concurrent.futures.ThreadPoolExecutor() as pool:
    newer, older = pool.map(answers, sys.argv[1:])

with open("expressions.jsonl", "w", encoding="utf-8") as table:
    for case, new, old in zip(cases, newer, older, strict=True):
        line = {"expression": case["expression"], "2.20": new}
        if json.dumps(old) != json.dumps(new):
            line["2.16"] = old
        if "unknown" in case:
            line["unknown"] = case["unknown"]
        print(json.dumps(line), file=table)
