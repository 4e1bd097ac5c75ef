"""Reads a condition such as `intent == "mode" and 0 <= snr_db < 10` into a tree. Nothing is ever executed."""

import ast
import re
import warnings
from dataclasses import dataclass

from earbench.model.errors import InputError

MAX_LENGTH = 10_000
MAX_DEPTH = 50
_ALLOWED = (
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.UAdd),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Mod),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Name, ast.Constant, ast.List, ast.Tuple, ast.Load),
)
# What people type who know spreadsheets, SQL or C better than Python.
_SPELLINGS = {
    "=": "==",
    "<>": "!=",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "&&": " and ",
    "||": " or ",
    "（": "(",
    "）": ")",
    "，": ",",
}
_PIECE = re.compile(r"""'[^']*'|"[^"]*"|[“‘][^”’]*[”’]|`[^`]*`|[<>=!]=|<>|&&|\|\||[=≠≤≥（），]|\b(?:AND|OR|NOT|IN)\b""")


@dataclass(frozen=True)
class Condition:
    text: str
    tree: ast.expr

    def refusal(self, cause: str) -> InputError:
        return InputError(f"the condition '{self.text[:200]}' {cause}")


def parse_condition(text: str) -> Condition:
    unread = Condition(text, ast.Constant(None))
    if len(text) > MAX_LENGTH:
        raise unread.refusal(f"is longer than the limit of {MAX_LENGTH:,} characters.")
    quoted: dict[str, str] = {}

    def respelt(found: re.Match[str]) -> str:
        piece = found[0]
        if piece[0] == "`":  # a name with spaces or punctuation
            quoted[name := f"__{len(quoted)}"] = piece[1:-1]
            return name
        return repr(piece[1:-1]) if piece[0] in "'\"“‘" else _SPELLINGS.get(piece, piece.lower())

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_PIECE.sub(respelt, " ".join(text.splitlines())).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise unread.refusal("""cannot be read. An example: intent == "mode" and snr_db >= 10""") from None

    level, depth = [tree], 0
    while level:
        if (depth := depth + 1) > MAX_DEPTH:
            raise unread.refusal(f"is nested deeper than the limit of {MAX_DEPTH}.")
        for node in level:
            if not isinstance(node, _ALLOWED):
                raise unread.refusal("may hold only names, values, comparisons, arithmetic, in, and, or and not.")
            if isinstance(node, ast.Name):
                node.id = quoted.get(node.id, node.id)
        level = [child for node in level for child in ast.iter_child_nodes(node)]  # type: ignore[misc]
    return Condition(text, tree)
