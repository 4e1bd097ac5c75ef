"""Tests a condition on every row of a table. An empty cell is unequal to any value, and neither more nor less."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import polars as pl

from earbench.conditions.parse import Condition
from earbench.model.errors import InputError

_ORDER = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
}
_TRUTHS = {"true": True, "false": False, "none": None, "null": None}


def matching_rows(condition: Condition, table: pl.DataFrame, resolve: Callable[[str], str]) -> pl.Series:
    """`resolve` gives the column that a name means, or raises `InputError`."""
    try:
        return _Rows(condition, table, resolve).truth(condition.tree)
    except (pl.exceptions.PolarsError, OverflowError, TypeError):
        raise condition.refusal("compares things that cannot be compared.") from None


@dataclass(frozen=True)
class _Rows:
    condition: Condition
    table: pl.DataFrame
    resolve: Callable[[str], str]

    def truth(self, node: ast.expr) -> pl.Series:
        match node:
            case ast.BoolOp(op, values):
                combine = pl.all_horizontal if isinstance(op, ast.And) else pl.any_horizontal
                return pl.select(
                    combine(*(self.truth(value).alias(str(n)) for n, value in enumerate(values)))
                ).to_series()
            case ast.UnaryOp(ast.Not(), operand):
                return ~self.truth(operand)
            case ast.Compare(left, ops, rights):
                result = self._constant(True)
                for a, relation, b in zip([left, *rights], ops, rights, strict=False):
                    result &= self._compare(a, relation, b).fill_null(False)
                return result
        if (value := self._value(node)).dtype != pl.Boolean:
            raise self.condition.refusal(f"needs a comparison where it has '{ast.unparse(node)}'.")
        return value.fill_null(False)

    def _compare(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> pl.Series:
        if isinstance(op, ast.NotEq | ast.NotIn):
            return ~self._compare(left, ast.Eq() if isinstance(op, ast.NotEq) else ast.In(), right).fill_null(False)
        if isinstance(op, ast.In) and isinstance(right, ast.List | ast.Tuple):
            return self.truth(
                ast.BoolOp(ast.Or(), [ast.Constant(False), *(ast.Compare(left, [ast.Eq()], [x]) for x in right.elts)])
            )
        a = self._value(left)
        b = self._value(right, word_of=a if isinstance(op, ast.Eq) else None)
        if isinstance(op, ast.In):
            return pl.select(
                pl.lit(b.cast(pl.String)).str.contains(pl.lit(a.cast(pl.String)), literal=True)
            ).to_series()
        if a.dtype.is_numeric() or b.dtype.is_numeric():
            # Ordering text by number must not quietly leave out the rows that hold a word.
            a, b = (self._numbers(side, strict=not isinstance(op, ast.Eq)) for side in (a, b))
        elif pl.Boolean in (a.dtype, b.dtype):
            a, b = (side.cast(pl.String).str.to_lowercase() for side in (a, b))
        else:
            a, b = (side.cast(pl.String).fill_null("") for side in (a, b))
        result: pl.Series = a.eq_missing(b) if isinstance(op, ast.Eq) else _ORDER[type(op)](a, b)
        return result

    def _value(self, node: ast.expr, word_of: pl.Series | None = None) -> pl.Series:
        match node:
            case ast.Constant(str() | int() | float() | None as value):
                return self._constant(value)
            case ast.Name(name):
                try:
                    return self.table[self.resolve(name)]
                except InputError as error:
                    if name.lower() in _TRUTHS:
                        return self._constant(_TRUTHS[name.lower()])
                    # The shell eats quotes, so `intent == mode` is taken as meant where there is such an intent.
                    if word_of is not None and (word_of.cast(pl.String) == name).any():
                        return self._constant(name)
                    raise self.condition.refusal(f"has an {error} Put text in quotes.") from None
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return self._numbers(self._value(operand)) * (-1 if isinstance(op, ast.USub) else 1)
            case ast.BinOp(left, op, right):
                result: pl.Series = _ARITHMETIC[type(op)](*(self._numbers(self._value(x)) for x in (left, right)))
                return result.fill_nan(None)
            case ast.BoolOp() | ast.Compare() | ast.UnaryOp():
                return self.truth(node)
        raise self.condition.refusal(f"cannot use '{ast.unparse(node)}' there.")

    def _constant(self, value: Any) -> pl.Series:
        return pl.repeat(value, self.table.height, eager=True)

    def _numbers(self, values: pl.Series, *, strict: bool = True) -> pl.Series:
        source = values.cast(pl.String) if values.dtype == pl.Enum else values
        numbers = source.cast(pl.Float64, strict=False)
        words = numbers.is_null() & values.is_not_null()
        if strict and words.any():
            raise self.condition.refusal(f"needs numbers, but {values.name} holds '{values.filter(words)[0]}'.")
        return numbers.zip_with(~words, self._constant(float("inf")))
