"""Restates the engine's errors in the names that the caller used."""

import re
from typing import NamedTuple, NoReturn

# The engine has one status for all of a caller's mistakes. These phrases mark the ones about types.
_ABOUT_TYPES = re.compile(r"would lose its fraction|an int op takes integers|is \w+, but must be")


class Names(NamedTuple):
    """The names of a function's operands, in the engine's order."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...] = ("out",)

    def explain(self, message: str) -> NoReturn:
        own = {f"input {i}": name for i, name in enumerate(self.inputs)}
        own |= {f"output {i}": name for i, name in enumerate(self.outputs)}
        own["z"] = self.outputs[0] if len(self.outputs) == 1 else "out"
        # In a message about a step of a formula, x and y are the step's operands.
        if 1 <= len(self.inputs) <= 2 and not re.search(r"\bstep \d+:", message):
            own |= {"x": self.inputs[0], "y": self.inputs[-1]}
        error = TypeError if _ABOUT_TYPES.search(message) else ValueError
        raise error(re.sub(r"\b(?:[xyz]|(?:in|out)put \d+)\b", lambda m: own.get(m[0], m[0]), message))
