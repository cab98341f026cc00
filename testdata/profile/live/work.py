"""Keeps many parts of the interpreter busy for the given seconds of processor time."""
import json
import re
import sys
import time


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


while time.process_time() < float(sys.argv[1]):
    rows = [{"name": f"item {i}", "size": i ** 7 % 1009, "tags": list(str(i))} for i in range(300)]
    text = json.dumps(sorted(rows, key=lambda row: row["size"]))
    words = {word.upper() for word in re.findall(r"\w+", text)}
    compile(f"x = {json.loads(text)[:20]}", "text", "exec")
    fibonacci(14)
