#!/usr/bin/env python3
"""Asks ansible-playbook for the answer to each template in ansible.jsonl, and rewrites that file.

To add a case, append a line {"template": "..."} and run this in its folder. It needs ansible-core 2.20 on PATH,
with the collections ansible.utils and community.general, and the Python package netaddr.
"""
import base64
import json
import re
import subprocess
import tempfile

with open("ansible.jsonl", encoding="utf-8") as table:
    templates = [json.loads(line)["template"] for line in table]
with open("variables.json", encoding="utf-8") as file:
    variables = json.load(file)

probe = "ANSWER {{ subject | to_json | b64encode if subject | to_json is defined else 'undefined' }}"
tasks = [{"debug": {"msg": probe}, "vars": {"subject": text}, "ignore_errors": True} for text in templates]
with tempfile.NamedTemporaryFile("w", suffix=".json", encoding="utf-8") as play:
    json.dump([{"hosts": "localhost", "connection": "local", "gather_facts": False, "vars": variables, "tasks": tasks}], play)
    play.flush()
    run = subprocess.run(["ansible-playbook", play.name], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)

with open("ansible.jsonl", "w", encoding="utf-8") as table:
    for text, report in zip(templates, run.stdout.split("\nTASK [")[1:], strict=True):
        answer = re.search(r'"msg": "ANSWER (\S+)"', report)
        if not answer:
            outcome = {"fails": "invalid"}
        elif answer[1] == "undefined":
            outcome = {"fails": "undefined"}
        else:
            outcome = {"value": json.loads(base64.b64decode(answer[1]))}
        print(json.dumps({"template": text} | outcome, ensure_ascii=False), file=table)
