#!/usr/bin/env python3
"""usage: check_manual.py COMMAND

Fails unless each code snippet in the manual is an excerpt of a file that the tests compile and run, and each
console session gives what it shows.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = {
    "c": ["examples/*.c"],
    "cpp": ["examples/*.cpp", "examples/*.cu", "include/**/*.h", "tests/support/reference.cpp"],
    "cmake": ["examples/CMakeLists.txt", "examples/fetched/CMakeLists.txt"],
    "xml": ["examples/java/**/pom.xml"],
    "groovy": ["examples/java/gradle/build.gradle"],
    "python": ["examples/python/*.py"],
    "java": ["examples/java/**/*.java"],
}


def plain(text):
    return (
        "".join(
            f"\n{' '.join(line.removesuffix(chr(92)).split())}" for line in text.splitlines() if line.strip()
        )
        + "\n"
    )


def is_excerpt(language, snippet):
    """Parts that a blank line separates may lie apart in the file."""
    texts = [plain(path.read_text()) for pattern in SOURCES[language] for path in ROOT.glob(pattern)]
    return any(all(plain(part) in text for part in snippet.split("\n\n")) for text in texts)


def gives_what_it_shows(session):
    for call in session.split("$ ")[1:]:
        line, _, shown = call.partition("\n")
        ran = subprocess.run([sys.argv[1], *shlex.split(line)[1:]], capture_output=True, text=True)
        if ran.stdout + ran.stderr != shown:
            return False
    return True


checked, wrong = 0, []
for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
    for language, snippet in re.findall(r"^ *```(\w+)\n(.*?)^ *```$", page.read_text(), re.M | re.S):
        if language in ("sh", "text"):
            continue
        checked += 1
        if not (gives_what_it_shows(snippet) if language == "console" else is_excerpt(language, snippet)):
            wrong.append(f"{page.name}:\n{snippet}")
print(f"{checked} snippets, {len(wrong)} wrong", *wrong, sep="\n")
sys.exit(1 if wrong or checked == 0 else 0)
